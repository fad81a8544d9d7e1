// Writes a table as its changes to another target's. docs/tables.md has the statements.
#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz {

struct TableBase {
  std::filesystem::path folder;  // Of the target.
  std::string shown;             // That folder, as the text is to name it.
};

// The base's table without its errata and the `dropped` rows, and with the rows of `own` added or
// put in place of its own.
Result<Table> lay_over(Table own, const TableBase& base, const std::set<std::string>& dropped);

Result<std::string> format_derived(const Table& whole, const TableBase& base);

}  // namespace encfuzz
