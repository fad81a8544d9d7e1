// Reads Instructions.json of Arm's machine-readable specification, AARCHMRS.
#pragma once

#include "tables/format/table_reader.h"

namespace encfuzz {

bool is_aarchmrs(std::string_view text);

// The A64 set. An instruction inherits the bits, fields and conditions of its groups.
Result<Table> parse_aarchmrs(TableSource source);

}  // namespace encfuzz
