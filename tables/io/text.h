// Splitting, matching and reading numbers in the project's text formats.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace encfuzz {

// The non-empty pieces between any of the separators.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
// The text before and after the first `separator`; the second is empty if there is none.
std::pair<std::string_view, std::string_view> cut(std::string_view text,
                                                  std::string_view separator);
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
// In lower case, without any other character.
std::string letters_and_digits(std::string_view text);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_name_character(char c) {
  return is_digit(c) || is_lower(c) || (c >= 'A' && c <= 'Z') || c == '_';
}
// As in C.
bool is_identifier(std::string_view text);

// Decimal or 0x hex with an optional sign. Values from 2^63 up wrap to negative ones.
std::optional<int64_t> parse_integer(std::string_view text);
// As C and assemblers write one: also 0b binary, and octal after a leading zero.
std::optional<int64_t> parse_c_integer(std::string_view text);

// Shell-style patterns: `*`, `?` and `[...]`.
bool matches_glob(const std::string& pattern, const std::string& text);
bool matches_any_glob(std::span<const std::string> patterns, const std::string& text);

using Globs = std::vector<std::string>;
// An empty list allows everything.
inline bool allows(const Globs& globs, const std::string& text) {
  return globs.empty() || matches_any_glob(globs, text);
}

bool is_utf8(std::string_view text);

// A character of UTF-8, or one byte that is none.
struct Character {
  size_t size = 1;
  // Not a control, nor one that breaks or reorders a line, nor one that XML forbids.
  bool printable = false;
};
// Of a text that is not empty.
Character first_character(std::string_view text);

// Text from a file or an oracle, safe for one line of a terminal and cut to `limit` characters.
std::string printable(std::string_view text, size_t limit = 200);

}  // namespace encfuzz
