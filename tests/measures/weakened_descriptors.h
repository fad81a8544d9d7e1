// Takes one implicit register, tie or memory flag from each descriptor, and sees whether running
// the instruction shows it, with the target's rules in force.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "oracle/installation.h"

namespace encfuzz {

inline constexpr std::array<std::string_view, 4> kWeakeningNames = {
    "implicit read", "implicit write", "tie", "memory flag"};

struct Weakening {
  size_t sort;
  std::string row;
  std::string lost;
  bool caught = false;
};

// Of every `stride`th row that runs and has something to lose. Only execution counts: LLVM's own
// descriptor would give every one of them away.
Result<std::vector<Weakening>> measure_weakened_descriptors(const Installation& installation,
                                                            const std::string& target,
                                                            size_t stride, uint64_t seed);

}  // namespace encfuzz
