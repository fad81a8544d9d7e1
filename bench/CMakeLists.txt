find_package(benchmark REQUIRED)

add_library(encfuzz-measures STATIC agreement.cpp detection.cpp plants.cpp)
target_link_libraries(encfuzz-measures PUBLIC encfuzz-conformance)
encfuzz_unite(encfuzz-measures)

foreach(inner llvm capstone)
  if(TARGET plugin-${inner})
    encfuzz_add_plugin(planted-${inner} planted planted_oracle.cpp)
    target_compile_definitions(plugin-planted-${inner} PRIVATE INNER="${inner}.so")
    target_link_libraries(plugin-planted-${inner} PRIVATE ${CMAKE_DL_LIBS})
    add_dependencies(encfuzz-measures plugin-${inner} plugin-planted-${inner} encfuzz-worker)
  endif()
endforeach()

add_executable(encfuzz-bench-accuracy accuracy.cpp)
target_link_libraries(encfuzz-bench-accuracy PRIVATE encfuzz-measures)

add_executable(encfuzz-bench-detection detection_main.cpp)
target_link_libraries(encfuzz-bench-detection PRIVATE encfuzz-measures)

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

add_executable(encfuzz-bench-throughput throughput.cpp cost.cpp)
target_link_libraries(encfuzz-bench-throughput PRIVATE encfuzz-measures llvm-bare-decoder)
encfuzz_unite(encfuzz-bench-throughput)
add_dependencies(encfuzz-bench-throughput encfuzz)
