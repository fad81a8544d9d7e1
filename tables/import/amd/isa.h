// Imports AMD's machine-readable ISA: one of the files amdgpu_isa_*.xml.
#pragma once

#include "tables/format/table_reader.h"

namespace encfuzz {

bool is_amd_isa(TableSource source);
Result<Table> parse_amd_isa(TableSource source);

}  // namespace encfuzz
