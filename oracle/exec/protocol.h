// The JSON lines of the exec protocol, to and from items. docs/programs.md describes it.
#pragma once

#include <string>
#include <string_view>

#include "oracle/item.h"
#include "oracle/plugin.h"
#include "tables/table.h"

namespace encfuzz {

// The program's first line.
Result<PluginInfo> read_greeting(std::string_view line);

// What a program's opcodes and registers go by: the table's names, and a last row for any other.
Table names_for_program(const Table& table, uint32_t abilities);

// Empty if the protocol has no way to ask that.
std::string question_line(encfuzz_stage operation, const Item& item, const Table& names);

// Fills in the item. An error's message says what the program did, as in "prints a line that...".
Result<> read_answer(std::string_view line, encfuzz_stage operation, const Table& names,
                     uint32_t abilities, Item& item);

}  // namespace encfuzz
