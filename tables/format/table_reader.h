// Reads the table text format, which docs/tables.md describes.
#pragma once

#include <filesystem>
#include <string_view>

#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz {

inline constexpr int kTableFormatVersion = 1;
// Of a table with a base, so that an older reader says why it cannot read one.
inline constexpr int kDerivedFormatVersion = 2;

struct TableSource {
  std::string_view name;  // For messages, and the place from which a base is found.
  std::string_view text;
};

// `errata` may use what `source` defines, and replace its rows.
Result<Table> parse_table(TableSource source, TableSource errata = {});

Result<Table> read_table(const std::filesystem::path& path,
                         const std::filesystem::path& errata = {});

}  // namespace encfuzz
