// Learns the conditions across fields that keep a word inside a region.
#pragma once

#include <span>
#include <vector>

#include "oracle/lift/operand_fit.h"

namespace encfuzz {

struct GuardFit {
  std::vector<Constraint> guards;
  bool loose = false;
};

// A guard allows each value of its bits that is inside the region in some context, so it errs
// toward accepting. `strays` are words that an earlier fit accepted wrongly.
GuardFit fit_guards(Region& region, OperandFit& operands, std::span<const Word> strays);

}  // namespace encfuzz
