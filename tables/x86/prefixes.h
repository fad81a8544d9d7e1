// Stacks, repeats and reorders the prefixes of an x86-64 instruction.
#pragma once

#include <vector>

#include "tables/random.h"
#include "tables/x86/parts.h"

namespace encfuzz::x86 {

// A legacy opcode gets each stack from a fixed list, since any may change what it means. After
// VEX and the like the opcode makes no difference, so `key` picks one.
void prefix_variants(const Word& word, Mode mode, uint64_t key, std::vector<Encoding>& found);

// One to three prefixes added, repeated or swapped; or, rarely, enough to pass 15 bytes.
Encoding vary_prefixes(const Encoding& bytes, Mode mode, Random& random);

}  // namespace encfuzz::x86
