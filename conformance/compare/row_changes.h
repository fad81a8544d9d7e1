// What changed between two versions of one row.
#pragma once

#include "conformance/compare/table_diff.h"

namespace encfuzz {

struct RowVersion {
  const Table& table;
  const Row& row;
};

// An operand that has only another name is the same one. This gives the new name for an old one.
class Renaming {
 public:
  Renaming(const RowVersion& before, const RowVersion& after);

  std::string name(std::string_view old) const;
  std::string text(std::string_view old) const;  // With each `$name` in it.

 private:
  std::map<std::string_view, std::string_view> names_;
};

// Their subjects are left to the caller.

// row_changes.cpp: of its descriptor and its definition.
void add_row_changes(const RowVersion& before, const RowVersion& after, bool features,
                     std::vector<TableChange>& changes);
// form_changes.cpp: both tables are TableGen's, or neither is.
void add_form_changes(const RowVersion& before, const RowVersion& after,
                      std::vector<TableChange>& changes);

}  // namespace encfuzz
