// Reads a table in any format that encfuzz knows. docs/importing.md lists them.
#pragma once

#include <filesystem>
#include <optional>

#include "tables/profile.h"
#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz {

// Tells the format by the content. `units` are the target's, for formats that do not state theirs.
Result<Table> import_table(const std::filesystem::path& path,
                           const std::optional<Units>& units = {});
// Also refuses a source that describes another architecture than the target's.
Result<Table> import_table_for(const std::filesystem::path& path, const Profile& profile);

}  // namespace encfuzz
