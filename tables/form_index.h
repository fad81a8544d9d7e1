// Finds the forms whose fixed bits allow some others, without trying every form.
#pragma once

#include <vector>

#include "tables/table.h"

namespace encfuzz {

struct FormId {
  friend auto operator<=>(const FormId&, const FormId&) = default;

  RowId row = kNoRow;
  uint32_t form = 0;
};

class FormIndex {
 public:
  explicit FormIndex(const Table& table);

  // The forms that fix none of the bits under `mask` otherwise than `value` has them, in the
  // table's order. Should-be bits do not count as fixed.
  std::vector<FormId> allowing(const Word& value, const Word& mask = ~Word{}) const;

 private:
  struct Entry {
    Word mask;
    Word value;
    FormId id;
  };
  // A leaf has entries. Any other has children for the forms that fix its bit to 0, to 1 and not.
  struct Node {
    uint32_t first = 0;  // Entry, or child.
    uint32_t end = 0;
    int bit = -1;
  };

  void split(uint32_t node);

  std::vector<Entry> entries_;
  std::vector<Node> nodes_;
};

}  // namespace encfuzz
