#include "conformance/observe/gate.h"

#include <fmt/ranges.h>

#include "tables/io/text.h"

namespace encfuzz {

Gate gate_of(const Profile& profile, const std::set<std::string, std::less<>>& present,
             const Match& match) {
  Gate gate;
  std::vector<std::string> switches;
  for (const std::string& predicate : match.predicates) {
    const auto meaning = profile.predicates.find(predicate);
    if (meaning == profile.predicates.end()) {
      gate.unknown = predicate;
      continue;
    }
    for (const std::string_view condition : split(meaning->second, ",")) {
      std::vector<std::string> meeting;
      std::vector<std::string> failing;
      bool settled = false;
      for (const std::string_view choice : split(condition, "|")) {
        const bool negated = choice.starts_with('!');
        const std::string feature(choice.substr(negated ? 1 : 0));
        if (matches_any_glob(profile.fixed_features, feature)) {
          settled |= present.contains(feature) != negated;
        } else {
          meeting.push_back((negated ? "-" : "+") + feature);
          failing.push_back((negated ? "+" : "-") + feature);
        }
      }
      if (settled) continue;
      gate.applies &= !meeting.empty();
      if (meeting.empty()) continue;
      switches.push_back(meeting[0]);
      gate.conditions.push_back({std::string(condition), fmt::to_string(fmt::join(failing, ","))});
    }
  }
  gate.switches = fmt::to_string(fmt::join(switches, ","));
  return gate;
}

}  // namespace encfuzz
