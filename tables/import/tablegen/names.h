// Turns TableGen's names into a table's.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz::tablegen {

// Bounds what a damaged count can allocate. LLVM's longest lists have a few hundred.
inline constexpr uint32_t kMaxDeclaredOperands = 1024;

bool is_number(std::string_view text);
// The stem and then a number, as in `OperandInfo9`.
bool is_numbered(std::string_view word, std::string_view stem);
// Whether the table format can hold `text` as a mnemonic, a feature or a token.
bool is_one_word(std::string_view text);

// `R0` for `ARM::R0`.
std::string_view unqualified(std::string_view name);
// `ARM` for `ARM::R0`; empty for `R0`.
std::string_view namespace_of(std::string_view name);

// `imm` for OPERAND_IMMEDIATE, and `target_UIMM4` for a target's OPERAND_UIMM4.
Result<std::string> operand_type(std::string_view name);
// Sets a flag or a hint by its name in LLVM's MCID. False if there is no such name.
bool set_flag(std::string_view name, Row& row);

Result<RegisterId> intern_register(std::string_view name, Table& table);
Result<uint32_t> intern_class(std::string_view name, NameIndex& classes, Table& table);

}  // namespace encfuzz::tablegen
