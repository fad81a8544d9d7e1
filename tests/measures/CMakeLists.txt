# What the tests and the benchmarks share.
add_library(encfuzz-measures STATIC agreement.cpp detection.cpp flawed_assemblers.cpp plants.cpp
  spoilt_rows.cpp weakened_descriptors.cpp)
target_link_libraries(encfuzz-measures PUBLIC encfuzz-report)
encfuzz_unite(encfuzz-measures)

foreach(inner llvm capstone)
  if(TARGET plugin-${inner})
    encfuzz_add_plugin(planted-${inner} planted planted_assembler.cpp planted_oracle.cpp)
    target_compile_definitions(plugin-planted-${inner} PRIVATE INNER="${inner}.so")
    target_link_libraries(plugin-planted-${inner} PRIVATE ${CMAKE_DL_LIBS})
    add_dependencies(encfuzz-measures plugin-${inner} plugin-planted-${inner} encfuzz-worker)
  endif()
endforeach()
