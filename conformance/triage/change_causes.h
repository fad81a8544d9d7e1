// Groups the changes between two builds by their causes.
#pragma once

#include <set>

#include "conformance/triage/change_tally.h"

namespace encfuzz {

struct ChangeCause {
  std::string key;                   // The same on each target that has the cause.
  const RowChange* first = nullptr;  // The one with the plainest example.
  Effect effect = Effect::changes;
  bool is_spelling = false;
  bool repeatable = false;
  uint64_t count = 0;
  std::set<std::string> opcodes;
  std::vector<const Change*> spellings;  // An example of each sort of piece that is respelt.
};

// What breaks comes first, then what fixes, and of each what reaches most opcodes. All harmless
// changes of text are one cause.
std::vector<ChangeCause> causes_of(const ChangeTally& tally);

}  // namespace encfuzz
