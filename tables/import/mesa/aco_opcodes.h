// Reads aco_opcodes.py, in which Mesa lists the instructions of GCN and RDNA.
#pragma once

#include <string_view>
#include <vector>

#include "tables/import/mesa/opcode.h"
#include "tables/result.h"

namespace encfuzz::mesa {

// The instructions that the generation has. What cannot be read as data is an error.
Result<std::vector<Opcode>> read_aco_opcodes(std::string_view text, unsigned generation);

}  // namespace encfuzz::mesa
