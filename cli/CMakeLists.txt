encfuzz_sources(sources *.cpp)
add_executable(encfuzz ${sources})
target_link_libraries(encfuzz PRIVATE encfuzz-campaign CLI11::CLI11)
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS ENCFUZZ_VERSION="${PROJECT_VERSION}")
# Optimising CLI11 fully takes longer than any other file. Not -O0, though: the linker may take these
# files' copy of a template, such as std::string's, for the whole program.
set_source_files_properties(command_line.cpp definitions.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1> SKIP_PRECOMPILE_HEADERS ON)
encfuzz_precompile(encfuzz <nlohmann/json.hpp>)

get_property(plugins GLOBAL PROPERTY ENCFUZZ_PLUGINS)
add_dependencies(encfuzz encfuzz-worker ${plugins})

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET encfuzz POST_BUILD
    COMMAND encfuzz --man > ${PROJECT_BINARY_DIR}/encfuzz.1
    BYPRODUCTS ${PROJECT_BINARY_DIR}/encfuzz.1 VERBATIM)
endif()
