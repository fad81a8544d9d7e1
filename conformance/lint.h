// Checks a table against itself.
#pragma once

#include <vector>

#include "conformance/finding.h"

namespace encfuzz {

// Faults that reading a table does not already refuse: overlaps that no fallback declares, forms
// without any encoding, and descriptors that contradict themselves.
std::vector<Finding> lint(const Table& table);

}  // namespace encfuzz
