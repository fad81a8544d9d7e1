encfuzz_sources(sources *.cpp)
add_executable(encfuzz ${sources})
target_link_libraries(encfuzz PRIVATE encfuzz-campaign CLI11::CLI11)
set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS ENCFUZZ_VERSION="${PROJECT_VERSION}")
# Parsing a command line needs no speed, and optimising CLI11 takes longer than any other file.
set_property(SOURCE main.cpp PROPERTY COMPILE_OPTIONS -O0)
set_property(SOURCE main.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)
encfuzz_precompile(encfuzz <nlohmann/json.hpp>)

get_property(plugins GLOBAL PROPERTY ENCFUZZ_PLUGINS)
add_dependencies(encfuzz encfuzz-worker ${plugins})
