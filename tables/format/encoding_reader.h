// Reads the statements of a table that describe bits: types, sets, layouts and patterns.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz {

using Words = std::span<const std::string_view>;

// Errors carry no place: the caller knows the line.
class EncodingReader {
 public:
  explicit EncodingReader(Table& table) : table_(table) {}

  Result<> read_type(std::string_view name, Words words);
  Result<> read_set(std::string_view name, Words words);
  Result<> read_layout(std::string_view name, Words words);
  // Takes a layout's name and a pattern from the front of `words`.
  Result<Form> read_form(std::string_view row, Words& words) const;
  Result<std::vector<RegisterId>> read_registers(Words words);

 private:
  Result<> read_entries(Words words, Type& type);
  Result<BitField> read_bits(std::string_view text, const Layout& layout) const;
  Result<Field> read_field(std::string_view text, const Layout& layout);
  Result<Guard> read_guard(std::string_view text, const Layout& layout);
  Result<Guard> read_inequality(std::string_view left, std::string_view right,
                                const Layout& layout);
  Result<std::span<const Value>> read_run(std::string_view text);

  Table& table_;
  NameIndex types_;
  NameIndex sets_;
  NameIndex layouts_;
  std::vector<Word> used_bits_;  // By layout.
  NameIndex run_index_;          // Most runs recur in many types.
  std::vector<std::vector<Value>> runs_;
};

}  // namespace encfuzz
