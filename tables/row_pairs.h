// Finds the rows of one table in another.
#pragma once

#include "tables/table.h"

namespace encfuzz {

// For each row of `from`, its row in `to`, or kNoRow. Rows go by name, and anonymous ones by their
// content and their order.
std::vector<RowId> pair_rows(const Table& from, const Table& to);

}  // namespace encfuzz
