# It runs the GNU assemblers that are on the PATH, and links nothing of binutils.
encfuzz_add_plugin(gas oracles plugin.cpp)
target_link_libraries(plugin-gas PRIVATE ${ENCFUZZ_ELF_LIBRARY})
