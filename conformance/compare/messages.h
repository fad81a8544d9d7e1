// Reads an assembler's refusal: what it complains of, and where.
#pragma once

#include <string>
#include <string_view>

#include "conformance/observe/observations.h"

namespace encfuzz {

// The message without the numbers, the quoted names and the suggestions of its case.
std::string complaint_of(std::string_view message);

// The word that the message points at; empty if it points at the first, or at none.
std::string_view refused_word(const Reply& refusal);

// `mnemonic`, `number` or `name`, if the message is only about "an operand". Any other says enough
// by itself.
std::string_view refused_sort(const Reply& refusal);

}  // namespace encfuzz
