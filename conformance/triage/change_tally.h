// What the changes between two builds add up to, and their causes. The sum does not depend on the
// order in which they come.
#pragma once

#include <map>
#include <set>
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

struct ChangeCause {
  const RowChange* first = nullptr;  // The one with the plainest example.
  Effect effect = Effect::changes;
  bool is_spelling = false;
  bool repeatable = false;
  uint64_t count = 0;
  std::set<std::string> opcodes;
  // Of a change of spelling: for each sort of piece, an example before and after.
  std::map<std::pair<Turn, std::string>, std::pair<std::string, std::string>> spellings;
};

// What breaks comes first, then what fixes, and of each what reaches most opcodes. All harmless
// changes of text are one cause.
std::vector<ChangeCause> causes_of(const ChangeTally& tally);

}  // namespace encfuzz
