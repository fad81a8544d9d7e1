// Reads mnemonics from a *GenAsmWriter.inc. Without a dump or a matcher, nothing else has them.
#pragma once

#include "tables/format/table_reader.h"

namespace encfuzz::tablegen {

Result<> read_writer(TableSource source, Table& table);

}  // namespace encfuzz::tablegen
