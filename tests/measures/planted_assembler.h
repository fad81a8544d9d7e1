// The faults that planted_oracle.cpp can give an assembler. Each asks the sound one about other
// lines, and so needs to know nothing of the target.
#pragma once

#include <functional>
#include <string>

#include "oracle/encfuzz_oracle.h"

namespace encfuzz {

using SoundAssembler = std::function<encfuzz_item(const std::string& text)>;

// What an assembler with the flaw makes of the text. Any other word is no flaw.
//
//   widen       takes a number one step past the top of a range, and wraps it
//   truncate    wraps the distance of a label that is out of range
//   exchange    exchanges the last two operands
//   unconstrain takes one register in two places where that is forbidden
encfuzz_item assemble_with(const std::string& flaw, const std::string& text,
                           const SoundAssembler& sound);

}  // namespace encfuzz
