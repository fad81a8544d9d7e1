add_library(encfuzz-tables STATIC
  constraints.cpp
  decoder.cpp
  encoder.cpp
  encoding_reader.cpp
  file.cpp
  generator.cpp
  hex.cpp
  operand_sets.cpp
  overlap.cpp
  profile.cpp
  table.cpp
  table_reader.cpp
  table_writer.cpp
  text.cpp
  toml_file.cpp
  type.cpp
  value_text.cpp)
target_link_libraries(encfuzz-tables PUBLIC fmt::fmt tomlplusplus::tomlplusplus)
