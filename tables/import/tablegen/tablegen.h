// Reads what llvm-tblgen writes: descriptor tables, matcher tables, excerpts of both, and the JSON
// dump of its records. docs/importing.md describes them.
#pragma once

#include <optional>
#include <string_view>

#include "tables/format/table_reader.h"
#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz {

bool is_tablegen_output(std::string_view text);

// `units` say where the bits of a dump's encodings lie in memory. Without them, the lowest byte of
// an instruction comes first.
Result<Table> import_tablegen(TableSource source, const std::optional<Units>& units);

}  // namespace encfuzz
