// Operand sets that do not come from an encoding: from a descriptor, or just outside a row.
#pragma once

#include <vector>

#include "tables/encoder.h"
#include "tables/generator.h"

namespace encfuzz {

// Operands that fit the row's descriptor: `guess` for each number, and with 0 each class's first
// register.
Operands declared_operands(const Table& table, const Row& row, unsigned guess);

// The same operands, but that an encoder may put a literal word into a field that holds its 32 bits
// as a negative number.
bool are_encoded_alike(std::span<const Value> given, std::span<const Value> encoded);

// Whether the operand is a quantity, so that any number has a text. A guarded number is a code, and
// a printer may do anything on one that does not exist.
bool is_quantity(const Table& table, const Layout& layout, size_t operand);

// Whether the instruction could be encoded but for its quantities.
bool is_printable_set(const Table& table, const Encoder& encoder, Instruction instruction);

// The row's plain instruction with one number at a time a step too high, a step too low, or between
// two steps. The table refuses each of them, and so should an assembler.
std::vector<Instruction> unencodable_operand_sets(const Decoder& decoder, const Encoder& encoder,
                                                  const Generator& generator, RowId row);

}  // namespace encfuzz
