// Finds what a fault needs of an instruction's operands, by changing one field at a time.
#pragma once

#include "conformance/run/checker.h"

namespace encfuzz {

// A clause for each field of the example that some other value mends it in. None if any will do.
std::vector<Clause> find_condition(Checker& checker, const Finding& finding);

}  // namespace encfuzz
