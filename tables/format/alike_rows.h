// Rows that differ only in their fixed bits' values, and so change alike from one mode to another.
#pragma once

#include <map>
#include <vector>

#include "tables/table.h"

namespace encfuzz {

// Equal for rows with the same declared operands, layouts and fixed positions.
using Likeness = std::vector<uint64_t>;
Likeness likeness_of(const Row& row);

using AlikeRows = std::map<Likeness, std::vector<RowId>>;
AlikeRows alike_rows(const Table& table);

// Changes `row` as `before`, which is like it, was changed into `after`. Those two have equally
// many forms.
void change_likewise(const Row& before, const Row& after, Row& row);

}  // namespace encfuzz
