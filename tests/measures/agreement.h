// How often a table agrees with the clean decodes of LLVM.
#pragma once

#include <cstdint>

#include "conformance/observe/oracles.h"

namespace encfuzz {

struct Agreement {
  uint64_t clean = 0;
  uint64_t decoded = 0;   // To the same opcode, length and operands.
  uint64_t encoded = 0;   // And back to the same bytes, outside ignored bits.
  uint64_t synonyms = 0;  // Or back to other bytes that LLVM decodes to the very same.
  uint64_t others = 0;    // Not clean.
  uint64_t others_accepted = 0;
};

enum class Source : uint8_t { generated, random };

// Generated words are samples of each row in turn. The first oracle is the judge.
Agreement measure_agreement(const Target& target, Oracles& oracles, Source source, uint64_t count,
                            uint64_t seed);

}  // namespace encfuzz
