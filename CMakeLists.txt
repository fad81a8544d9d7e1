cmake_minimum_required(VERSION 3.25)

include(cmake/Compiler.cmake)
project(encfuzz VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Instruction-encoding fuzzer and conformance harness")

set(can_test OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED ENCFUZZ_TESTS)
  find_package(GTest QUIET)
  find_package(benchmark QUIET)
  if(TARGET GTest::gmock AND benchmark_FOUND)
    set(can_test ON)
  else()
    message(STATUS "Tests: not built, for want of GoogleTest or Google Benchmark")
  endif()
endif()
option(ENCFUZZ_TESTS "Build the tests and the benchmarks" ${can_test})
option(ENCFUZZ_PRECOMPILE "Precompile the libraries' headers, which defeats a compiler cache" ON)
option(ENCFUZZ_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra $<$<BOOL:${ENCFUZZ_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 20)
  add_compile_options(--warning-suppression-mappings=${PROJECT_SOURCE_DIR}/cmake/foreign-warnings.txt)
endif()
# Designated initialisers name only the members that differ from their defaults.
add_compile_options($<IF:$<CXX_COMPILER_ID:Clang>,-Wno-missing-designated-field-initializers,-Wno-missing-field-initializers>)
include_directories(${PROJECT_SOURCE_DIR})

include(cmake/Layout.cmake)
# In the build, programs find their data, their plugins and each other beside themselves.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/tables/data ${PROJECT_BINARY_DIR}/data SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/corpus ${PROJECT_BINARY_DIR}/corpus SYMBOLIC)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(CLI11 REQUIRED)
find_package(LibLZMA REQUIRED)
find_library(ENCFUZZ_YAML_LIBRARY yaml REQUIRED)

# The libraries' headers take a third of a file's time.
function(encfuzz_precompile target)
  if(ENCFUZZ_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <expected> <filesystem>
      <functional> <map> <memory> <optional> <set> <span> <unordered_map> <vector> <fmt/ranges.h>
      ${ARGN})
  endif()
endfunction()

function(encfuzz_sources variable)
  file(GLOB found CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

add_subdirectory(tables)
add_subdirectory(oracle)
add_subdirectory(conformance)
add_subdirectory(fuzzers)
add_subdirectory(cli)

include(cmake/Install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Packages.cmake)
endif()

if(ENCFUZZ_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
