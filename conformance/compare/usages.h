// Compares a descriptor with what a specification says that the instruction reads and writes.
#pragma once

#include <vector>

#include "conformance/compare/difference.h"

namespace encfuzz {

// How to tell the size of a class of registers.
struct Sizing {
  const Table* description = nullptr;  // An oracle's, which has the parts of each register.
  unsigned part_bits = 0;              // 0 if sizes cannot be told.
};

// What either side does not show is passed over. The differences have only their place, their
// relation and their two data.
std::vector<Difference> compare_usage(const Usage& usage, const Table& table, const Row& row,
                                      const Sizing& sizing);

}  // namespace encfuzz
