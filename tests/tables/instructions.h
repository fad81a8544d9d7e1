// Instructions as the tests write them: a row's name, and then its operands between spaces.
#pragma once

#include <fmt/ranges.h>

#include "tables/format/value_text.h"
#include "tables/io/text.h"
#include "tests/support.h"

namespace encfuzz {

inline std::string row_and_operands(const Table& table, const Instruction& instruction) {
  if (!instruction.valid()) return "invalid";
  return std::string(
      trim(fmt::format("{} {}", table.rows[instruction.row].name,
                       fmt::join(format_operands(instruction.operands, table.registers), " "))));
}

inline Instruction parse_row_and_operands(const Table& table, std::string_view text) {
  const auto [name, operands] = cut(text, " ");
  Instruction instruction;
  instruction.row = table.row_index.find(name);
  for (const std::string_view word : split(operands, " "))
    instruction.operands.push_back(must(parse_operand(word, table.registers)));
  return instruction;
}

}  // namespace encfuzz
