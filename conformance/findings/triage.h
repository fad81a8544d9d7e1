// Applies a target's rules to mismatches.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "conformance/panel.h"

namespace encfuzz {

class Triage {
 public:
  Triage(const Target& target, const Panel& panel) : target_(target), panel_(panel) {}

  // Gives the mismatch the cause, and the grade and suspect if any, of the first rule that matches.
  void apply(Mismatch& mismatch);

 private:
  struct Candidate {
    uint32_t rule;
    std::string feature;
  };

  std::vector<Candidate> candidates_for(const Mismatch& mismatch) const;

  const Target& target_;
  const Panel& panel_;
  // Matching globs is slow, and most of a rule does not look at a case's own values.
  std::unordered_map<std::string, std::vector<Candidate>> candidates_;
  std::string key_;
};

}  // namespace encfuzz
