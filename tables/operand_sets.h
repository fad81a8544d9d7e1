// Operand sets that lie just outside what a row can encode.
#pragma once

#include <vector>

#include "tables/encoder.h"
#include "tables/generator.h"

namespace encfuzz {

// The row's plain instruction with one number at a time a step too high, a step too low, or between
// two steps. The table refuses each of them, and so should an assembler.
std::vector<Instruction> unencodable_operand_sets(const Decoder& decoder, const Encoder& encoder,
                                                  const Generator& generator, RowId row);

}  // namespace encfuzz
