// Finds the rows and arrays in TableGen's .inc files, among other code or a page's furniture.
#pragma once

#include "tables/result.h"
#include "tables/table.h"
#include "tables/table_reader.h"

namespace encfuzz::tablegen {

Result<Table> read_inc(TableSource source);

}  // namespace encfuzz::tablegen
