# What `cmake --install` installs, by component. docs/installing.md lists them.
include(CMakePackageConfigHelpers)

get_property(fuzzers GLOBAL PROPERTY ENCFUZZ_FUZZERS)
install(TARGETS encfuzz ${fuzzers} COMPONENT runtime)
install(TARGETS encfuzz-worker DESTINATION ${ENCFUZZ_LIBRARY_DIR} COMPONENT runtime)
get_property(plugins GLOBAL PROPERTY ENCFUZZ_PLUGINS)
foreach(plugin ${plugins})
  set(component runtime)
  if(plugin STREQUAL plugin-binutils)
    set(component binutils)
  endif()
  install(TARGETS ${plugin} DESTINATION ${ENCFUZZ_LIBRARY_DIR}/oracles COMPONENT ${component})
endforeach()
install(DIRECTORY tables/data corpus DESTINATION ${ENCFUZZ_SHARED_DIR} COMPONENT runtime)
# For `llvm:PREFIX` and `capstone:PREFIX`.
install(DIRECTORY oracle/llvm oracle/capstone DESTINATION ${ENCFUZZ_SHARED_DIR}/sources/oracle
  COMPONENT runtime PATTERN CMakeLists.txt EXCLUDE PATTERN bare_decoder.* EXCLUDE)
install(FILES oracle/encfuzz_oracle.h oracle/fact_macros.h oracle/hex_marks.h oracle/own_streams.h
  oracle/plugin_support.h oracle/process.h
  DESTINATION ${ENCFUZZ_SHARED_DIR}/sources/oracle COMPONENT runtime)

install(FILES README.md CHANGELOG.md TYPE DOC COMPONENT runtime)
install(DIRECTORY docs examples TYPE DOC COMPONENT runtime)
if(NOT CMAKE_CROSSCOMPILING)
  install(FILES ${PROJECT_BINARY_DIR}/encfuzz.1
    DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT runtime)
endif()
install(FILES cli/completion/encfuzz.bash RENAME encfuzz
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT runtime)
install(FILES cli/completion/encfuzz.fish
  DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d COMPONENT runtime)
# Debian's zsh looks in the first below /usr, and any zsh in the second below /usr/local.
foreach(folder vendor-completions site-functions)
  install(FILES cli/completion/encfuzz.zsh RENAME _encfuzz
    DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder} COMPONENT runtime)
endforeach()

install(FILES oracle/encfuzz_oracle.h TYPE INCLUDE COMPONENT plugin-header)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/encfuzz)
# The reader, the importers, the decoder, the encoder and the generator, and all that they include.
set(pending decoder.h encoder.h generator.h hex.h profile.h format/table_reader.h import/import.h paste/paste.h)
set(installed)
while(pending)
  list(POP_FRONT pending header)
  if(header IN_LIST installed)
    continue()
  endif()
  list(APPEND installed ${header})
  cmake_path(GET header PARENT_PATH folder)
  install(FILES tables/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/encfuzz/tables/${folder}
    COMPONENT development)
  file(STRINGS tables/${header} includes REGEX "^#include \"tables/")
  list(TRANSFORM includes REPLACE "^#include \"tables/(.*)\"$" "\\1")
  list(APPEND pending ${includes})
endwhile()
foreach(part plugin tables)
  install(TARGETS encfuzz-${part} EXPORT encfuzz-${part} COMPONENT development)
  install(EXPORT encfuzz-${part} NAMESPACE encfuzz:: DESTINATION ${package_dir}
    COMPONENT development)
endforeach()
configure_package_config_file(cmake/encfuzz-config.cmake.in package/encfuzz-config.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS ENCFUZZ_SHARED_DIR)
write_basic_package_version_file(package/encfuzz-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_dir} COMPONENT development)
