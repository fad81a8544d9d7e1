encfuzz_sources(sources *.cpp */*.cpp */*/*.cpp)
add_library(encfuzz-tables STATIC ${sources})
target_link_libraries(encfuzz-tables PUBLIC fmt::fmt tomlplusplus::tomlplusplus
  PRIVATE simdjson::simdjson LibLZMA::LibLZMA pugixml::pugixml)
encfuzz_unite(encfuzz-tables)
encfuzz_precompile(encfuzz-tables)

# Other projects link it too, also into a plugin.
add_library(encfuzz::tables ALIAS encfuzz-tables)
set_target_properties(encfuzz-tables PROPERTIES EXPORT_NAME tables POSITION_INDEPENDENT_CODE ON)
target_compile_options(encfuzz-tables PRIVATE -fno-semantic-interposition)
target_compile_features(encfuzz-tables PUBLIC cxx_std_23)
target_include_directories(encfuzz-tables INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/encfuzz>)
set(encfuzz_DATA_DIR ${CMAKE_CURRENT_SOURCE_DIR}/data CACHE INTERNAL "As find_package sets it")
