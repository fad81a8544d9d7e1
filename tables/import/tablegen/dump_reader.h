// Makes a table from the Instruction records of `llvm-tblgen --dump-json`.
#pragma once

#include "tables/result.h"
#include "tables/table.h"
#include "tables/table_reader.h"

namespace encfuzz::tablegen {

Result<Table> read_dump(TableSource source, const Units& units);

}  // namespace encfuzz::tablegen
