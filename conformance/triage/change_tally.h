// What the changes between two builds add up to. The sum does not depend on the order in which they
// come.
#pragma once

#include <map>
#include <tuple>

#include "conformance/triage/change_effect.h"

namespace encfuzz {

// The changes of one turn at one place of one row.
struct RowChange {
  Change example;
  uint64_t count = 1;

  // These come from asking about the example again.
  Weighing weighing;
  std::string field;
  bool repeatable = true;
};

class ChangeTally {
 public:
  void add(RowChange more);
  void merge(ChangeTally more);

  std::map<std::tuple<Turn, std::string, std::string, uint8_t, bool>, RowChange> rows;
};

// Whether `a` is the better one to show.
bool is_plainer_change(const Change& a, const Change& b);

}  // namespace encfuzz
