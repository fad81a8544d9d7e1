// Finds the rule that a difference falls under.
#pragma once

#include <unordered_map>

#include "conformance/triage/participants.h"
#include "conformance/triage/rules.h"

namespace encfuzz {

class RuleMatcher {
 public:
  struct Match {
    uint32_t rule = kNone;
    std::string_view feature;  // Of the row, if the rule goes by features.
  };

  RuleMatcher(const Table& table, const Rules& rules, const Participants& participants)
      : table_(table), rules_(rules), participants_(participants) {}

  // The first that matches, if any. `note` is the category of a difference that is one by itself.
  Match match(const Difference& difference, std::optional<Grade> note = std::nullopt);

 private:
  Match match_as(const Difference& difference, const std::string& opcode, RowId row,
                 std::optional<Grade> note);
  std::vector<uint32_t> rules_for(const Difference& difference, const std::string& shape) const;
  std::vector<Match> candidates_for(std::span<const uint32_t> ids, const std::string& opcode,
                                    RowId row) const;

  const Table& table_;
  const Rules& rules_;
  const Participants& participants_;
  // Matching globs is slow, and most of a rule does not look at a case's own values.
  std::unordered_map<std::string, std::vector<Match>> candidates_;
  std::unordered_map<std::string, std::vector<uint32_t>> for_any_opcode_;
  std::string key_;
};

}  // namespace encfuzz
