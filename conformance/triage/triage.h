// Gives each difference its grade, its suspect and its cause.
#pragma once

#include <set>
#include <unordered_map>

#include "conformance/triage/judgement.h"
#include "conformance/triage/rule_matcher.h"

namespace encfuzz {

// Changes whenever the same difference may get another id.
std::string grouping_of(const Rules& rules);

// Whether ids of that grouping come from other checks than today's, and not only other rules.
bool is_of_older_checks(std::string_view grouping);

class Triage {
 public:
  Triage(const Profile& profile, const Table& table, const Rules& rules,
         const Participants& participants)
      : profile_(profile),
        rules_(rules),
        participants_(participants),
        matcher_(table, rules, participants) {
    for (const Rule& rule : rules.rules)
      if (rule.note) doubted_notes_.insert(*rule.note);
  }

  // By the difference's own values and the rules.
  Judgement grade(const Difference& difference);

  // Once the places of the graded differences are known.
  void give_cause(const Difference& difference, Judgement& judgement);
  void attribute(Triaged& batch);

 private:
  const Profile& profile_;
  const Rules& rules_;
  const Participants& participants_;
  RuleMatcher matcher_;
  std::set<Grade> doubted_notes_;                  // Most notes need not be matched at all.
  std::unordered_map<std::string, Cause> causes_;  // By the values that make them.
  std::string key_;
};

}  // namespace encfuzz
