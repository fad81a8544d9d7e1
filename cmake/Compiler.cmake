# libFuzzer needs clang, so prefer the version that the project is tested with, unless the user
# chose a compiler.
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX} AND NOT CMAKE_TOOLCHAIN_FILE)
  find_program(ENCFUZZ_CLANG clang-22)
  find_program(ENCFUZZ_CLANGXX clang++-22)
  if(ENCFUZZ_CLANG AND ENCFUZZ_CLANGXX)
    set(CMAKE_C_COMPILER ${ENCFUZZ_CLANG})
    set(CMAKE_CXX_COMPILER ${ENCFUZZ_CLANGXX})
  endif()
endif()
