#include "tables/usage.h"

#include <fmt/ranges.h>

#include "tables/io/text.h"
#include "tables/value.h"

namespace encfuzz {
namespace {

constexpr int64_t kWordBits = 32;
constexpr int64_t kMaxAccessBits = 1 << 16;

std::optional<Access> parse_access(std::string_view text) {
  Access access;
  if (const auto [field, rest] = cut(text, ":"); text.contains(':')) {
    if (!is_identifier(field)) return std::nullopt;
    access.field = field;
    text = rest;
  }
  if (text == "?") return access;
  if (is_identifier(text)) {
    access.fixed = upper_case(text);
    return access.fixed == "NONE" ? std::nullopt : std::optional(access);
  }
  const bool in_bits = text.ends_with('b') || text.ends_with('B');
  if (in_bits) text.remove_suffix(1);
  // So a spreadsheet saves a column of numbers that has an empty cell.
  if (text.ends_with(".0")) text.remove_suffix(2);
  const int64_t size = parse_integer(text).value_or(0);
  const int64_t unit = in_bits ? 1 : kWordBits;
  if (size < 1 || size > kMaxAccessBits / unit) return std::nullopt;
  access.bits = size * unit;
  return access;
}

}  // namespace

Result<std::vector<Access>> parse_accesses(std::string_view text) {
  std::vector<Access> accesses;
  if (lower_case(trim(text)) == "none") return accesses;
  const std::vector<std::string_view> words = split(text, ",; \t\r\n");
  if (words.size() > kMaxOperands) return bad_input("it lists more than {}", kMaxOperands);
  for (const std::string_view word : words) {
    const std::optional<Access> access = parse_access(word);
    if (!access)
      return bad_input("'{}' is neither a size, such as 2 or 16b, nor a register's name",
                       printable(word, 40));
    accesses.push_back(*access);
  }
  return accesses;
}

std::string format_accesses(const std::vector<Access>& accesses) {
  std::vector<std::string> words;
  for (const Access& access : accesses) {
    std::string& word = words.emplace_back(access.field.empty() ? "" : access.field + ":");
    if (!access.fixed.empty()) {
      word += access.fixed;
    } else if (access.bits == 0) {
      word += '?';
    } else {
      word += access.bits % kWordBits == 0 ? std::to_string(access.bits / kWordBits)
                                           : fmt::format("{}b", access.bits);
    }
  }
  return words.empty() ? "none" : fmt::to_string(fmt::join(words, ","));
}

}  // namespace encfuzz
