#include "tables/io/spelling.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "tables/io/text.h"
#include "tables/table.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxWord = 100;
constexpr size_t kMaxEdits = 3;
constexpr size_t kMaxSuggestions = 3;
constexpr size_t kFar = SIZE_MAX;

// An edit adds, drops or changes a character, or swaps two neighbours.
size_t count_edits(std::string_view from, std::string_view to) {
  std::vector<size_t> older(to.size() + 1);
  std::vector<size_t> old(older);
  std::vector<size_t> row(older);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= from.size(); ++i) {
    std::swap(older, old);
    std::swap(old, row);
    row[0] = i;
    for (size_t j = 1; j <= to.size(); ++j) {
      row[j] =
          std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

// A name that the word begins, as a mnemonic does an opcode's, comes between one edit and two.
size_t distance(std::string_view word, std::string_view name) {
  const size_t allowed = std::clamp<size_t>(word.size() / 3, 1, kMaxEdits);
  const size_t edits =
      std::max(word.size(), name.size()) - std::min(word.size(), name.size()) > allowed
          ? kFar
          : count_edits(word, name);
  const size_t by_edits = edits <= allowed ? 2 * edits : kFar;
  const bool begins =
      std::min(word.size(), name.size()) >= 3 && (name.starts_with(word) || word.starts_with(name));
  return begins ? std::min<size_t>(by_edits, 3) : by_edits;
}

std::string question(std::vector<std::string> names) {
  if (names.empty()) return "";
  std::ranges::sort(names, {}, [](const std::string& name) {
    return std::pair<size_t, std::string_view>(name.size(), name);
  });
  names.erase(std::unique(names.begin(), names.end()), names.end());
  names.resize(std::min(names.size(), kMaxSuggestions));
  for (std::string& name : names) name = printable(name, kMaxWord);
  return fmt::format(" (did you mean '{}'?)", fmt::join(names, "' or '"));
}

}  // namespace

std::string did_you_mean(std::string_view word, std::span<const std::string> names) {
  if (word.empty() || word.size() > kMaxWord) return "";
  const std::string lowered = lower_case(word);
  size_t least = kFar;
  std::vector<std::string> nearest;
  for (const std::string& name : names) {
    const size_t each = distance(lowered, lower_case(name));
    if (each < least) nearest.clear();
    least = std::min(least, each);
    if (each == least && each != kFar) nearest.push_back(name);
  }
  return question(std::move(nearest));
}

std::string did_you_mean(std::string_view word, const Table& table) {
  std::vector<std::string> names;
  const std::string lowered = lower_case(word);
  for (const Row& row : table.rows) {
    if (lower_case(row.name) == lowered) return question({row.name});
    if (!word.empty() && row.mnemonic == lowered) names.push_back(row.name);
  }
  if (!names.empty()) return question(std::move(names));
  for (const Row& row : table.rows) names.push_back(row.name);
  return did_you_mean(word, names);
}

}  // namespace encfuzz
