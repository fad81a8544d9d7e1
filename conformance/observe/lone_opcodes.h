// Cases for opcodes that the table has no encodings for, made by the one oracle that has them.
#pragma once

#include "conformance/observe/questions.h"

namespace encfuzz {

// Encodes and prints operands that fit each opcode's descriptor. Gives the cases by opcode, of up
// to a lane of them. The numbers are guessed, so a death on them is no fault.
std::vector<std::vector<Case>> cases_for_opcodes(const Inquiry& owner,
                                                 std::span<const uint32_t> opcodes);

}  // namespace encfuzz
