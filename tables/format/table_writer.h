// Writes the table text format.
#pragma once

#include <span>
#include <string>

#include "tables/table.h"

namespace encfuzz {

// The rows, with the definitions that they use, as a table that reads back to the same rows.
std::string format_table(const Table& table, std::span<const RowId> rows);
std::string format_table(const Table& table);

// Bit ranges in the manual's numbering, the most significant first: `31,7,30:25`.
std::string format_bits(const BitField& bits, const Units& units, unsigned size);
// Each range after a space: ` 0..12 14`.
std::string format_set(const ValueSet& values);
std::vector<std::string> hint_names(uint32_t flags);
std::string format_match(const Match& match);

// One declared operand: `reg:GPR32:tied=0`.
std::string format_operand_info(const OperandInfo& info, const Table& table);

// The parts of a table's text.
std::string format_heading(const Table& table, int version);
std::string format_declaration(const RegisterClass& members, const Table& table);
std::string format_declaration(const Signature& signature, const Table& table);
std::string format_declaration(const Type& type, const Table& table);
std::string format_declaration(const NamedSet& set, const Table& table);
std::string format_declaration(const Layout& layout, const Table& table);
// Those that the rows need.
std::string format_declarations(const Table& table, std::span<const RowId> rows);
std::string format_row(const Row& row, const Table& table);

}  // namespace encfuzz
