// Tells the numbers that TableGen gave out anew from those that mean something else now.
#pragma once

#include "conformance/compare/table_diff.h"

namespace encfuzz {

// Gives the old table the new one's numbers for scheduling classes and operand types, and its
// places for the bits of TSFlags, as most rows have them. Gives the counts of those rows.
std::map<Uncompared, size_t> renumber(Table& before, const Table& after);

}  // namespace encfuzz
