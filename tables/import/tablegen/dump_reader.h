// Makes a table from the Instruction records of `llvm-tblgen --dump-json`.
#pragma once

#include "tables/format/table_reader.h"
#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz::tablegen {

Result<Table> read_dump(TableSource source, const Units& units);

}  // namespace encfuzz::tablegen
