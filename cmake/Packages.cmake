# What `cpack` makes: one .deb and one .tar.gz.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_VENDOR "The encfuzz project")
set(CPACK_PACKAGE_CONTACT "The encfuzz project")
set(CPACK_PACKAGE_FILE_NAME encfuzz-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION "\
encfuzz keeps a table of every instruction of a target, and compares its own
decoding and encoding with LLVM MC, Capstone and others. What differs becomes
a short list of findings.")
set(CPACK_STRIP_FILES ON)

# The binutils oracle would put the package under the GPL, and tie it to one build of binutils.
set(CPACK_INSTALL_CMAKE_PROJECTS)
foreach(component runtime plugin-header development)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} encfuzz ${component} /)
endforeach()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS qemu-user)
# For the commands in a report, for `llvm:PREFIX`, and for find_package.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "llvm-22, capstone-tool, g++, libfmt-dev, libtomlplusplus-dev, libsimdjson-dev, liblzma-dev, \
libpugixml-dev, libicu-dev")

include(CPack)
