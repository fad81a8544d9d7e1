// Where the bits of AMD's instruction formats lie. Mesa has that only as code.
#pragma once

#include <optional>

#include "tables/import/mesa/opcode.h"
#include "tables/import/pattern.h"

namespace encfuzz::mesa {

// The width, the fixed bits and the fields.
Result<Pattern> lay_out(const Opcode& opcode, unsigned generation);
// The opcode of a 32-bit vector instruction in the format VOP3, if it has that form too.
std::optional<uint64_t> vop3_number(const Opcode& opcode, unsigned generation);

}  // namespace encfuzz::mesa
