// Reads a list of masks and values, as a spreadsheet writes it. docs/specifications.md has the
// columns.
#pragma once

#include <optional>

#include "tables/format/table_reader.h"

namespace encfuzz {

// Whether one of the first lines names at least two of the columns.
bool is_pattern_list(std::string_view text);

// Without `units`, the lowest bits come first in memory.
Result<Table> parse_pattern_list(TableSource source, const std::optional<Units>& units);

}  // namespace encfuzz
