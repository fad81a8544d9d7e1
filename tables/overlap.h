// Finds forms that accept the same encoding.
#pragma once

#include <vector>

#include "tables/form_index.h"

namespace encfuzz {

struct Overlap {
  FormId first;
  FormId second;
  Encoding bytes;  // Both accept them.
};

// Every overlapping pair, whether or not a fallback declares it. If `chosen` is not empty, one of
// the two is of a row that it marks.
std::vector<Overlap> find_overlaps(const Table& table, const std::vector<bool>& chosen = {});

}  // namespace encfuzz
