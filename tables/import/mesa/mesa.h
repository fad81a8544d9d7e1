// Imports the AMD GPU instructions that a checkout of Mesa lists.
#pragma once

#include <filesystem>

#include "tables/format/table_reader.h"
#include "tables/profile.h"

namespace encfuzz {

// Whether the folder is a checkout, lies in one, or holds one of its two lists.
bool is_mesa_folder(const std::filesystem::path& folder);
bool is_mesa_file(TableSource source);

// The target's generation chooses the list and its column. Only r600_isa.c needs no target.
Result<Table> read_mesa_folder(const std::filesystem::path& folder, const Profile* target);
Result<Table> parse_mesa_file(TableSource source, const Profile* target);

}  // namespace encfuzz
