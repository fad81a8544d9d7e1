encfuzz_sources(sources *.cpp */*.cpp */*/*.cpp)
add_library(encfuzz-tables STATIC ${sources})
target_link_libraries(encfuzz-tables PUBLIC fmt::fmt tomlplusplus::tomlplusplus
  PRIVATE simdjson::simdjson LibLZMA::LibLZMA pugixml::pugixml ICU::uc)

file(GLOB readers CONFIGURE_DEPENDS *.h table.cpp type.cpp usage.cpp hex.cpp format/* io/*text.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${readers})
foreach(reader ${readers})
  file(MD5 ${reader} digest)
  string(MD5 reader_digest ${reader_digest}${digest})
endforeach()
configure_file(format/reader_digest.h.in ${PROJECT_BINARY_DIR}/generated/tables/format/reader_digest.h)
target_include_directories(encfuzz-tables PRIVATE ${PROJECT_BINARY_DIR}/generated)
encfuzz_unite(encfuzz-tables)
encfuzz_precompile(encfuzz-tables <tables/io/text.h> <tables/profile.h> <tables/table.h>)

# Other projects link it too, also into a plugin.
add_library(encfuzz::tables ALIAS encfuzz-tables)
set_target_properties(encfuzz-tables PROPERTIES EXPORT_NAME tables POSITION_INDEPENDENT_CODE ON)
target_compile_options(encfuzz-tables PRIVATE -fno-semantic-interposition)
target_compile_features(encfuzz-tables PUBLIC cxx_std_23)
target_include_directories(encfuzz-tables INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/encfuzz>)
set(encfuzz_DATA_DIR ${CMAKE_CURRENT_SOURCE_DIR}/data CACHE INTERNAL "As find_package sets it")
