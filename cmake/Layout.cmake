# Where an installation keeps its parts. The programs know the way there from their own folder, so
# the whole may be moved.
include(GNUInstallDirs)
set(ENCFUZZ_LIBRARY_DIR ${CMAKE_INSTALL_LIBDIR}/encfuzz)
set(ENCFUZZ_SHARED_DIR ${CMAKE_INSTALL_DATADIR}/encfuzz)
file(RELATIVE_PATH ENCFUZZ_WAY_TO_LIBRARY
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/encfuzz)
file(RELATIVE_PATH ENCFUZZ_WAY_TO_SHARED
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/encfuzz)

# A plugin must still find a shared LLVM or Capstone that lies outside the system's folders.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
