encfuzz_sources(sources *.cpp */*.cpp */*/*.cpp)
add_library(encfuzz-tables STATIC ${sources})
target_link_libraries(encfuzz-tables PUBLIC fmt::fmt tomlplusplus::tomlplusplus
  PRIVATE simdjson::simdjson LibLZMA::LibLZMA)
encfuzz_precompile(encfuzz-tables)
