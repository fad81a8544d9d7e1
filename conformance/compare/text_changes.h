// Splits the difference between two texts of one input into its separate changes.
#pragma once

#include <vector>

#include "conformance/compare/change.h"

namespace encfuzz {

// There is at least one, if the texts differ at all. So a new spelling of one operand hides no
// wrong value of another. Each has its turn, its place and its pieces.
std::vector<Change> changes_between(std::string_view before, std::string_view after);

}  // namespace encfuzz
