// Reads the table text format, which docs/tables.md describes.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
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

// Is told the name of each base's file, before that is read.
using FileNotice = std::function<void(const std::string&)>;

// `errata` may use what `source` defines, and replace its rows.
Result<Table> parse_table(TableSource source, TableSource errata = {},
                          const FileNotice& on_base = {});

Result<Table> read_table(const std::filesystem::path& path,
                         const std::filesystem::path& errata = {}, const FileNotice& on_base = {});

}  // namespace encfuzz
