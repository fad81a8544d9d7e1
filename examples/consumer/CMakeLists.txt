# A project that uses an installed encfuzz: a program over the table engine, and a plugin.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C CXX)

find_package(encfuzz 0.1 REQUIRED)

add_executable(name-opcode name_opcode.cpp)
target_link_libraries(name-opcode PRIVATE encfuzz::tables)
target_compile_definitions(name-opcode PRIVATE DATA_DIR="${encfuzz_DATA_DIR}")

add_library(branches MODULE ../branch_decoder.c)
target_link_libraries(branches PRIVATE encfuzz::plugin)
