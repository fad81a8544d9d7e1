// Reads r600_isa.c, in which Mesa lists the instructions of R600 to Cayman.
#pragma once

#include <string_view>
#include <vector>

#include "tables/import/mesa/opcode.h"
#include "tables/result.h"

namespace encfuzz::mesa {

inline constexpr std::string_view kAluTable = "r600_alu_op_table";

// Evergreen's ALU instructions.
Result<std::vector<Opcode>> read_r600_isa(std::string_view text);

}  // namespace encfuzz::mesa
