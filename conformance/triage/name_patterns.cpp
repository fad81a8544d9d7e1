#include "conformance/triage/name_patterns.h"

#include <algorithm>
#include <map>

#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kMinCovered = 4;  // A few names say more than a pattern.

// Patterns cut names only between words, so that they read well and stay few.
std::vector<std::string> patterns_for(const std::string& name) {
  std::vector<size_t> cuts = {0};
  for (size_t i = 1; i < name.size(); ++i)
    if (name[i] == '_') cuts.push_back(i);
  cuts.push_back(name.size());
  std::vector<std::string> patterns;
  for (size_t head = 1; head < cuts.size(); ++head)
    for (size_t tail = head; tail < cuts.size(); ++tail)
      patterns.push_back(name.substr(0, cuts[head]) + "*" + name.substr(cuts[tail]));
  return patterns;
}

}  // namespace

bool matches_pattern(std::string_view pattern, std::string_view name) {
  // A baseline has thousands of names, nearly all of which differ early.
  const auto first = std::ranges::mismatch(pattern, name).in1;
  if (first != pattern.end() && *first != '*') return false;
  const auto [head, tail] = cut(pattern, "*");
  if (head.size() == pattern.size()) return pattern == name;
  return name.size() >= head.size() + tail.size() && name.starts_with(head) && name.ends_with(tail);
}

std::vector<std::string> abbreviate(const std::set<std::string>& chosen,
                                    const std::vector<std::string>& all) {
  std::map<std::string, size_t> counts;
  for (const std::string& name : chosen)
    for (std::string& pattern : patterns_for(name)) ++counts[std::move(pattern)];
  std::vector<std::pair<std::string, size_t>> candidates(counts.begin(), counts.end());
  std::erase_if(candidates, [](const auto& candidate) { return candidate.second < kMinCovered; });
  // The widest first and, of equally wide ones, the most explicit.
  std::ranges::stable_sort(candidates, std::greater{}, [](const auto& candidate) {
    return std::pair{candidate.second, candidate.first.size()};
  });

  std::vector<std::string> others;
  std::ranges::copy_if(all, std::back_inserter(others),
                       [&](const std::string& name) { return !chosen.contains(name); });
  std::vector<std::string> rest(chosen.begin(), chosen.end());
  std::vector<std::string> patterns;
  for (const auto& [pattern, count] : candidates) {
    const auto matches = [&](const std::string& name) { return matches_pattern(pattern, name); };
    if (std::ranges::any_of(others, matches) ||
        std::cmp_less(std::ranges::count_if(rest, matches), kMinCovered))
      continue;
    std::erase_if(rest, matches);
    patterns.push_back(pattern);
  }
  patterns.insert(patterns.end(), rest.begin(), rest.end());
  std::ranges::sort(patterns);
  return patterns;
}

}  // namespace encfuzz
