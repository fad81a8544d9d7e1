// Finds the rows and arrays in TableGen's .inc files, among other code or a page's furniture.
#pragma once

#include "tables/format/table_reader.h"
#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz::tablegen {

Result<Table> read_inc(TableSource source);

}  // namespace encfuzz::tablegen
