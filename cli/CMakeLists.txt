encfuzz_sources(sources *.cpp)
add_executable(encfuzz ${sources})
target_link_libraries(encfuzz PRIVATE encfuzz-campaign CLI11::CLI11)
target_compile_definitions(encfuzz PRIVATE ENCFUZZ_VERSION="${PROJECT_VERSION}")
encfuzz_compile_quickly(encfuzz)
encfuzz_unite(encfuzz)
encfuzz_share_headers(encfuzz encfuzz-report)

get_property(plugins GLOBAL PROPERTY ENCFUZZ_PLUGINS)
add_dependencies(encfuzz encfuzz-worker ${plugins})

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET encfuzz POST_BUILD
    COMMAND encfuzz --man > ${PROJECT_BINARY_DIR}/encfuzz.1
    BYPRODUCTS ${PROJECT_BINARY_DIR}/encfuzz.1 VERBATIM)
endif()
