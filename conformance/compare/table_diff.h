// What changed between two tables, whose rows are joined by name.
#pragma once

#include <string>
#include <vector>

#include "tables/table.h"

namespace encfuzz {

struct TableDiff {
  struct Change {
    std::string opcode;
    std::string property;
    std::string before;
    std::string after;
    bool hint = false;  // It only guides code generation.
  };

  size_t shared = 0;
  std::vector<std::string> removed;  // Opcodes, and matcher rows as the table format has them.
  std::vector<std::string> added;
  std::vector<Change> changes;
};

// What only one of the tables records, such as encodings beside bare descriptors, is passed over.
TableDiff diff_tables(const Table& before, const Table& after);

}  // namespace encfuzz
