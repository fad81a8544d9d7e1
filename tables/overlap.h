// Finds forms that accept the same encoding.
#pragma once

#include <vector>

#include "tables/table.h"

namespace encfuzz {

struct FormId {
  RowId row = kNoRow;
  uint32_t form = 0;
};

struct Overlap {
  FormId first;
  FormId second;
  Encoding witness;  // Both accept it.
};

// Every overlapping pair, whether or not a fallback declares it.
std::vector<Overlap> find_overlaps(const Table& table);

}  // namespace encfuzz
