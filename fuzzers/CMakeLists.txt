add_library(encfuzz-campaign STATIC campaign.cpp children.cpp corpus_replay.cpp screen.cpp seeds.cpp
  traits.cpp)
target_link_libraries(encfuzz-campaign PUBLIC encfuzz-report)
encfuzz_unite(encfuzz-campaign)
encfuzz_share_headers(encfuzz-campaign encfuzz-conformance)

set(ENCFUZZ_FUZZING_ENGINE -fsanitize=fuzzer CACHE STRING "How to link a fuzz target")

include(CheckCXXSourceCompiles)
set(CMAKE_REQUIRED_LIBRARIES ${ENCFUZZ_FUZZING_ENGINE})
check_cxx_source_compiles(
  "extern \"C\" int LLVMFuzzerTestOneInput(const unsigned char*, unsigned long) { return 0; }"
  ENCFUZZ_HAS_LIBFUZZER)
if(NOT ENCFUZZ_HAS_LIBFUZZER)
  message(WARNING "This compiler cannot link libFuzzer, so there are no fuzz targets.")
  return()
endif()

add_library(encfuzz-harness OBJECT feedback.cpp harness.cpp hooks.cpp)
target_link_libraries(encfuzz-harness PUBLIC encfuzz-campaign)
encfuzz_unite(encfuzz-harness)
encfuzz_share_headers(encfuzz-harness encfuzz-conformance)

get_property(plugins GLOBAL PROPERTY ENCFUZZ_PLUGINS)
foreach(name encodings operands text)
  add_executable(encfuzz-fuzz-${name} ${name}.cpp)
  set_property(GLOBAL APPEND PROPERTY ENCFUZZ_FUZZERS encfuzz-fuzz-${name})
  target_link_libraries(encfuzz-fuzz-${name} PRIVATE encfuzz-harness ${ENCFUZZ_FUZZING_ENGINE})
  encfuzz_share_headers(encfuzz-fuzz-${name} encfuzz-conformance)
  # An instrumented plugin finds libFuzzer's callbacks in the program.
  set_property(TARGET encfuzz-fuzz-${name} PROPERTY ENABLE_EXPORTS ON)
  add_dependencies(encfuzz-fuzz-${name} encfuzz-worker ${plugins})
endforeach()

# This one tests encfuzz itself, with instrumented copies of its readers, so users need not wait for it.
set(readers
  conformance/observe/tokens.cpp conformance/run/vectors/elf_file.cpp
  conformance/triage/baseline_file.cpp
  tables/decoder.cpp tables/format/encoding_reader.cpp tables/hex.cpp tables/import/pattern_list.cpp
  tables/import/sheet.cpp tables/format/pattern_reader.cpp tables/io/plain_text.cpp tables/format/table_reader.cpp
  tables/format/value_text.cpp)
foreach(name descriptor_rows dump_reader inc_reader matcher_rows names record_forms record_operands
    records register_sets scanner)
  list(APPEND readers tables/import/tablegen/${name}.cpp)
endforeach()
list(TRANSFORM readers PREPEND ${PROJECT_SOURCE_DIR}/)
add_executable(encfuzz-fuzz-readers EXCLUDE_FROM_ALL readers.cpp ${readers})
target_link_libraries(encfuzz-fuzz-readers PRIVATE encfuzz-report simdjson::simdjson ICU::uc
  ${ENCFUZZ_FUZZING_ENGINE})
encfuzz_unite(encfuzz-fuzz-readers)
target_compile_options(encfuzz-fuzz-readers PRIVATE
  -O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_link_options(encfuzz-fuzz-readers PRIVATE -fsanitize=address,undefined)
# A library's unit brings its plain copies along. The instrumented ones come first, and win.
target_link_options(encfuzz-fuzz-readers PRIVATE LINKER:--allow-multiple-definition)
