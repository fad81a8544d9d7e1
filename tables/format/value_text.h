// Values as text: single operands, and the runs (`X0..X30`, `0..60/4`, `!*8`) that tables list.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz {

// A register's name, a decimal number, or `lit(0x...)` for a number in the literal word.
std::string format_operand(const Value& value, const Registers& registers);
std::vector<std::string> format_operands(std::span<const Value> values, const Registers& registers);
// Takes register names in either case, and numbers in decimal or hex.
Result<Value> parse_operand(std::string_view text, const Registers& registers);

// The entries that one word of a `lookup` stands for. New register names are interned.
Result<std::vector<Value>> parse_run(std::string_view text, Registers& registers);
// The inverse, for entries that are not lists.
std::vector<std::string> format_runs(std::span<const Value> values, const Registers& registers);
std::vector<std::string> format_runs(std::span<const RegisterId> ids, const Registers& registers);

// Free text on one line of a table, with `%23` for `#` and the like. `one_word` hides spaces too.
std::string escape_text(std::string_view text, bool one_word);
std::string unescape_text(std::string_view text);

}  // namespace encfuzz
