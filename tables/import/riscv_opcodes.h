// Reads a checkout of riscv-opcodes.
#pragma once

#include <filesystem>

#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz {

// Whether the path is a checkout, a folder of its extension files, or one of them.
bool is_riscv_opcodes(const std::filesystem::path& path);

// A row's feature is the choice of the files that define or import it. Pseudo-ops become aliases.
// Unratified extensions are read only if the path names their folder or file.
Result<Table> read_riscv_opcodes(const std::filesystem::path& path);

}  // namespace encfuzz
