// Reads encodings from a *GenMCCodeEmitter.inc, which is all that a build of LLVM has of them.
#pragma once

#include "tables/format/table_reader.h"

namespace encfuzz::tablegen {

// Gives forms to the table's rows, which have their descriptors. Bits that no operand fills count
// as fixed. An emitter for instructions of variable length, such as M68k's, gives none.
Result<> read_emitter(TableSource source, Table& table);

}  // namespace encfuzz::tablegen
