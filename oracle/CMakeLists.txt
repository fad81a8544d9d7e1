encfuzz_sources(sources *.cpp exec/*.cpp lift/*.cpp lift/*/*.cpp qemu/*.cpp)
list(REMOVE_ITEM sources worker_coverage.cpp worker_main.cpp)
add_library(encfuzz-oracle STATIC ${sources})
target_link_libraries(encfuzz-oracle PUBLIC encfuzz-tables Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE nlohmann_json::nlohmann_json)
encfuzz_unite(encfuzz-oracle)
encfuzz_precompile(encfuzz-oracle <oracle/oracle.h> <tables/io/text.h> <tables/profile.h>)
target_compile_definitions(encfuzz-oracle PRIVATE
  ENCFUZZ_WAY_TO_LIBRARY="${ENCFUZZ_WAY_TO_LIBRARY}" ENCFUZZ_WAY_TO_SHARED="${ENCFUZZ_WAY_TO_SHARED}")

# All that another project's plugin needs: encfuzz_oracle.h.
add_library(encfuzz-plugin INTERFACE)
add_library(encfuzz::plugin ALIAS encfuzz-plugin)
set_target_properties(encfuzz-plugin PROPERTIES EXPORT_NAME plugin)
target_include_directories(encfuzz-plugin INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

add_executable(encfuzz-worker worker_coverage.cpp worker_main.cpp)
target_link_libraries(encfuzz-worker PRIVATE encfuzz-oracle)
# A symbol bound late is bound again in every forked worker, and every library slows the fork.
target_link_options(encfuzz-worker PRIVATE LINKER:-z,now LINKER:--as-needed)
target_link_options(encfuzz-worker PRIVATE
  LINKER:--export-dynamic-symbol=__sanitizer_cov_* LINKER:--export-dynamic-symbol=__sancov_lowest_stack)

include(${PROJECT_SOURCE_DIR}/cmake/Plugins.cmake)
encfuzz_sources(plugin_lists */CMakeLists.txt)
foreach(list ${plugin_lists})
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
get_property(homes GLOBAL PROPERTY ENCFUZZ_HOMES)
target_compile_definitions(encfuzz-oracle PRIVATE ENCFUZZ_HOMES="${homes}")
