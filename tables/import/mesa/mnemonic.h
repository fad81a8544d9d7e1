// Mesa keeps one name for an instruction. This finds the mnemonic that a generation has for it.
#pragma once

#include <string>

#include "tables/import/mesa/opcode.h"

namespace encfuzz::mesa {

std::string mnemonic_in(unsigned generation, const Opcode& opcode);

}  // namespace encfuzz::mesa
