find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(measures)

function(encfuzz_add_tests name label)
  add_executable(${name} support.cpp ${ARGN})
  target_link_libraries(${name} PRIVATE encfuzz-report GTest::gmock GTest::gtest_main)
  target_compile_definitions(${name} PRIVATE ENCFUZZ_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    ENCFUZZ_C_COMPILER="${CMAKE_C_COMPILER}" ENCFUZZ_CXX_COMPILER="${CMAKE_CXX_COMPILER}"
    ENCFUZZ_GENERATOR="${CMAKE_GENERATOR}")
  # The tests spend their time in the libraries, and compile twice as fast this way.
  target_compile_options(${name} PRIVATE -O0)
  encfuzz_unite(${name})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600 LABELS ${label})
endfunction()

# A *_unit_test.cpp starts no oracle and no program. It could not be linked if it tried.
encfuzz_sources(unit */*_unit_test.cpp)
encfuzz_add_tests(encfuzz-unit-tests unit ${unit})

encfuzz_sources(end_to_end */*_test.cpp)
list(REMOVE_ITEM end_to_end ${unit})
if(NOT ENCFUZZ_HAS_LIBFUZZER)
  list(FILTER end_to_end EXCLUDE REGEX ^fuzzers/)
endif()
encfuzz_add_tests(encfuzz-tests e2e end_to_end.cpp ${end_to_end})
target_link_libraries(encfuzz-tests PRIVATE encfuzz-measures encfuzz-campaign)
get_property(fuzzers GLOBAL PROPERTY ENCFUZZ_FUZZERS)
add_dependencies(encfuzz-tests encfuzz ${fuzzers})
if(ENCFUZZ_HAS_LIBFUZZER)
  add_dependencies(encfuzz-tests encfuzz-fuzz-readers)
endif()

encfuzz_precompile(encfuzz-unit-tests <conformance/run/report.h> <gmock/gmock.h> <nlohmann/json.hpp>)
encfuzz_share_headers(encfuzz-tests encfuzz-unit-tests)
