# Notes where a built-in oracle's library and its tools are.
function(encfuzz_note_home name series prefix)
  set_property(GLOBAL APPEND_STRING PROPERTY ENCFUZZ_HOMES "${name}=${prefix}|${series}=${prefix}|")
endfunction()

# A plugin NAME.so in FOLDER of the build. It exports its entry point alone, so that several
# versions of a library can be loaded side by side.
function(encfuzz_add_plugin name folder)
  add_library(plugin-${name} MODULE ${ARGN})
  set_target_properties(plugin-${name} PROPERTIES
    PREFIX ""
    OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden)
  target_link_options(plugin-${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections)
  if(folder STREQUAL "oracles")
    set_property(GLOBAL APPEND PROPERTY ENCFUZZ_PLUGINS plugin-${name})
  endif()
endfunction()
