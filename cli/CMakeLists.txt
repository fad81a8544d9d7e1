# Optimising CLI11 fully takes longer than any other file. Not -O0, though: the linker may take these
# files' copy of a template, such as std::string's, for the whole program.
set(parsing command_line.cpp definitions.cpp)
add_library(encfuzz-arguments OBJECT ${parsing})
target_link_libraries(encfuzz-arguments PRIVATE encfuzz-campaign CLI11::CLI11)
target_compile_options(encfuzz-arguments PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
encfuzz_unite(encfuzz-arguments)

encfuzz_sources(sources *.cpp)
list(REMOVE_ITEM sources ${parsing})
add_executable(encfuzz ${sources})
target_link_libraries(encfuzz PRIVATE encfuzz-arguments encfuzz-campaign)
target_compile_definitions(encfuzz PRIVATE ENCFUZZ_VERSION="${PROJECT_VERSION}")
encfuzz_unite(encfuzz)

get_property(plugins GLOBAL PROPERTY ENCFUZZ_PLUGINS)
add_dependencies(encfuzz encfuzz-worker ${plugins})

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET encfuzz POST_BUILD
    COMMAND encfuzz --man > ${PROJECT_BINARY_DIR}/encfuzz.1
    BYPRODUCTS ${PROJECT_BINARY_DIR}/encfuzz.1 VERBATIM)
endif()
