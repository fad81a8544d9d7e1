encfuzz_sources(sources *.cpp */*.cpp)
add_library(encfuzz-conformance STATIC ${sources})
target_link_libraries(encfuzz-conformance PUBLIC encfuzz-oracle nlohmann_json::nlohmann_json)
