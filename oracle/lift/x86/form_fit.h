// Learns the form of one group of a block.
#pragma once

#include <optional>
#include <vector>

#include "oracle/lift/draft.h"
#include "oracle/lift/x86/block.h"

namespace encfuzz::x86 {

// A form for each group, in their order; nothing for one that the oracle does not decode again,
// or whose opcode is not wanted.
std::vector<std::optional<DraftForm>> fit_forms(const Block& block,
                                                const std::vector<bool>& wanted);

}  // namespace encfuzz::x86
