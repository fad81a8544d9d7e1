// Checks a table against itself.
#pragma once

#include <vector>

#include "conformance/compare/difference.h"

namespace encfuzz {

// Faults that reading a table does not already refuse: overlaps that no fallback declares, forms
// without any encoding, and descriptors that contradict themselves or their pseudos,
// which `opcode_suffixes` help to find.
std::vector<Difference> lint(const Table& table, std::span<const std::string> opcode_suffixes = {});

}  // namespace encfuzz
