// Looks for an answer in what llvm-mc, cstool or a stand-alone program printed. Spacing never
// counts.
#pragma once

#include <span>

#include "oracle/command.h"
#include "tables/table.h"

namespace encfuzz {

// Without those that are empty, and with one space for each run of blanks.
std::vector<std::string> lines_of(const Transcript& ran);

bool has_line(const Transcript& ran, std::string_view line);
bool has_phrase(const Transcript& ran, std::string_view phrase);

// A line with this text, and at most a comment after it.
bool has_instruction(const Transcript& ran, std::string_view text);

// What stands between the brackets of each of llvm-mc's `encoding: [...]`.
std::vector<std::string> encodings_in(const Transcript& ran);
// Whether those begin with these bytes. A delay slot may follow.
bool has_encoding(const Transcript& ran, const Encoding& bytes);

// What follows `key:` in each line that begins so.
std::vector<std::string> values_of(const Transcript& ran, std::string_view key);
bool has_registers(const Transcript& ran, std::string_view key, std::span<const std::string> names);
// `value` is as a table spells it.
bool has_operand(const Transcript& ran, size_t index, const std::string& value);
bool is_same_property(std::string_view printed, std::string_view value);

}  // namespace encfuzz
