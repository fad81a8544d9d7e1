find_package(GTest REQUIRED)
include(GoogleTest)

encfuzz_sources(sources *.cpp)
list(REMOVE_ITEM sources fuzz_test.cpp)
add_executable(encfuzz-tests ${sources})
target_link_libraries(encfuzz-tests PRIVATE encfuzz-measures GTest::gmock GTest::gtest_main)
target_compile_definitions(encfuzz-tests PRIVATE ENCFUZZ_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  ENCFUZZ_C_COMPILER="${CMAKE_C_COMPILER}" ENCFUZZ_CXX_COMPILER="${CMAKE_CXX_COMPILER}"
  ENCFUZZ_GENERATOR="${CMAKE_GENERATOR}")
# The tests spend their time in the libraries, and compile twice as fast this way.
target_compile_options(encfuzz-tests PRIVATE -O0)
add_dependencies(encfuzz-tests encfuzz)
if(ENCFUZZ_HAS_LIBFUZZER)
  target_sources(encfuzz-tests PRIVATE fuzz_test.cpp)
  add_dependencies(encfuzz-tests
    encfuzz-fuzz-encodings encfuzz-fuzz-operands encfuzz-fuzz-text encfuzz-fuzz-readers)
endif()
encfuzz_unite(encfuzz-tests)
gtest_discover_tests(encfuzz-tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
