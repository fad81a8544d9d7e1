find_package(benchmark REQUIRED)

add_executable(encfuzz-bench-accuracy accuracy.cpp)
target_link_libraries(encfuzz-bench-accuracy PRIVATE encfuzz-measures)

add_executable(encfuzz-bench-detection detection_main.cpp)
target_link_libraries(encfuzz-bench-detection PRIVATE encfuzz-measures)

add_executable(encfuzz-bench-gate gate.cpp)
target_link_libraries(encfuzz-bench-gate PRIVATE encfuzz-measures)

add_executable(encfuzz-bench-decode decode_speed.cpp)
target_link_libraries(encfuzz-bench-decode PRIVATE
  encfuzz-measures llvm-bare-decoder benchmark::benchmark)

if(ENCFUZZ_HAS_LIBFUZZER)
  add_executable(encfuzz-bench-plain-fuzzer plain_fuzzer.cpp)
  target_compile_options(encfuzz-bench-plain-fuzzer PRIVATE -fsanitize=fuzzer-no-link)
  target_link_libraries(encfuzz-bench-plain-fuzzer PRIVATE llvm-bare-decoder -fsanitize=fuzzer)
endif()

add_executable(encfuzz-bench-recall recall.cpp)
target_link_libraries(encfuzz-bench-recall PRIVATE encfuzz-measures)

add_executable(encfuzz-bench-throughput throughput.cpp commands.cpp cost.cpp)
target_link_libraries(encfuzz-bench-throughput PRIVATE encfuzz-measures llvm-bare-decoder)
encfuzz_unite(encfuzz-bench-throughput)
add_dependencies(encfuzz-bench-throughput encfuzz)
