// The features that a matcher row's predicates ask for.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "tables/profile.h"

namespace encfuzz {

struct Gate {
  struct Condition {
    std::string name;     // As the profile spells it.
    std::string failing;  // The switches that break it.
  };

  std::string unknown;   // A predicate that the profile does not map, if any.
  bool applies = true;   // False if the row is for another mode or processor.
  std::string switches;  // Those that meet every condition: `+neon,-mclass`.
  std::vector<Condition> conditions;
};

// `present` has the fixed features that the target has.
Gate gate_of(const Profile& profile, const std::set<std::string, std::less<>>& present,
             const Match& match);

}  // namespace encfuzz
