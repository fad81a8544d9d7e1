// Checks a table against itself.
#pragma once

#include <vector>

#include "conformance/compare/difference.h"

namespace encfuzz {

// Faults that reading a table does not already refuse: overlaps that no fallback declares, forms
// without any encoding, and descriptors that contradict themselves or their pseudos, which
// `opcode_suffixes` help to find. A row that is only unlike its siblings has the allowance `hint`.
//
// If `chosen` is not empty, only the rows that it marks are looked at, and then also for the
// overlaps that TableGen's decoders may settle by themselves.
std::vector<Difference> lint(const Table& table, std::span<const std::string> opcode_suffixes = {},
                             const std::vector<bool>& chosen = {});

}  // namespace encfuzz
