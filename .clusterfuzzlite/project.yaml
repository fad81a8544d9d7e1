language: c++
base_os_version: ubuntu-24-04
# Only libFuzzer reads the extra counters, and MemorySanitizer would need an instrumented LLVM.
fuzzing_engines:
  - libfuzzer
sanitizers:
  - address
  - undefined
architectures:
  - x86_64
