// Finds the pseudo that a row is a real form of.
#pragma once

#include <span>
#include <string>

#include "tables/table.h"

namespace encfuzz {

// The one that the row names, or else the one whose name lacks only one of `suffixes`. kNoRow if
// the table has none.
inline RowId pseudo_of(const Table& table, const Row& row, std::span<const std::string> suffixes) {
  if (row.has(Flag::pseudo)) return kNoRow;
  if (!row.pseudo.empty()) return table.row_index.find(row.pseudo);
  for (const std::string& suffix : suffixes) {
    if (!row.name.ends_with(suffix)) continue;
    const RowId id = table.row_index.find(row.name.substr(0, row.name.size() - suffix.size()));
    if (id != kNoRow && table.rows[id].has(Flag::pseudo)) return id;
  }
  return kNoRow;
}

}  // namespace encfuzz
