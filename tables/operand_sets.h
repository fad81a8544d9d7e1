// Operand sets that lie just outside what a row can encode.
#pragma once

#include <vector>

#include "tables/encoder.h"
#include "tables/generator.h"

namespace encfuzz {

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
