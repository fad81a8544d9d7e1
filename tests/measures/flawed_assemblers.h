// Gives LLVM's assembler one flaw on every row at once, and counts the rows that `check` then has
// in a new fault, with the target's rules and baselines in force.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "oracle/installation.h"

namespace encfuzz {

// As planted_assembler.h calls them, and what they are.
inline constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kAssemblerFlaws = {{
    {"widen", "range one too wide"},
    {"truncate", "truncated fixup"},
    {"exchange", "swapped operand"},
    {"unconstrain", "missing constraint"},
}};

struct FlawedRows {
  size_t applying = 0;
  std::vector<std::string> missed;  // Each row's name, and a line that shows the flaw.
};

// On every `stride`th row. The flawed assembler stands alone, in LLVM's place. A flaw applies to a
// row if it changes the answer to some probe of the row's plain text, to bytes of no other row. The
// probes owe nothing to `check`'s lines. It sets an environment variable, so call it from one
// thread.
Result<FlawedRows> measure_flawed_assembler(const Installation& installation,
                                            const std::string& target, std::string_view flaw,
                                            size_t stride);

}  // namespace encfuzz
