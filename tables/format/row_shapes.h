// Rows that differ only in their fixed bits' values, and so change alike from one mode to another.
#pragma once

#include <map>
#include <vector>

#include "tables/table.h"

namespace encfuzz {

// Equal for rows with the same declared operands, layouts and fixed positions.
std::vector<uint64_t> shape_key(const Row& row);

std::map<std::vector<uint64_t>, std::vector<RowId>> rows_by_shape(const Table& table);

// Changes `row` as `before`, which has its shape, was changed into `after`. Those two have equally
// many forms.
void change_likewise(const Row& before, const Row& after, Row& row);

}  // namespace encfuzz
