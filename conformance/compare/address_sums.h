// Brings the sums between brackets, such as `[rbx + rcx*8 - 16]`, to one spelling.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "conformance/observe/tokens.h"

namespace encfuzz {

// Each factor goes before its register, and each sign into its number. A factor of 1, a term with
// one of `zero_registers`, the number 0 and the plus signs go. Returns whether there was a sum.
bool order_sums(std::vector<Token>& tokens, std::span<const std::string> zero_registers);

}  // namespace encfuzz
