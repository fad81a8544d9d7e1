#include "conformance/triage/name_patterns.h"

#include <algorithm>
#include <map>
#include <span>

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
  const auto [head, tail] = cut(pattern, "*");
  if (head.size() == pattern.size()) return pattern == name;
  return name.size() >= head.size() + tail.size() && name.starts_with(head) && name.ends_with(tail);
}

void NamePatterns::add(const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    sorted_.push_back(all_.size());
    all_.push_back(pattern);
  }
  std::ranges::sort(sorted_, {}, [&](uint32_t at) -> const std::string& { return all_[at]; });
}

bool NamePatterns::match(std::string_view name) const {
  // Those that begin with the name's first `size` characters.
  std::span<const uint32_t> alike = sorted_;
  for (size_t size = 0; !alike.empty(); ++size) {
    const auto going_on_with = [&](unsigned char next) -> std::span<const uint32_t> {
      return std::ranges::equal_range(
          alike, next, {}, [&](uint32_t at) { return static_cast<unsigned char>(all_[at][size]); });
    };
    for (const uint32_t at : going_on_with('*'))
      if (matches_pattern(all_[at], name)) return true;
    if (size == name.size() || name[size] == '\0') return all_[alike[0]] == name;
    alike = going_on_with(name[size]);
  }
  return false;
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
