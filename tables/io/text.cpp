#include "tables/io/text.h"

#include <fnmatch.h>
#include <simdjson.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstring>

namespace encfuzz {
namespace {

char printable_ascii(char c) {
  if (c == '\t' || c == '\n') return ' ';
  return c < ' ' || c > '~' ? '?' : c;
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  size_t start = text.find_first_not_of(separators);
  while (start != std::string_view::npos) {
    const size_t end = text.find_first_of(separators, start);
    pieces.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return pieces;
}

std::pair<std::string_view, std::string_view> cut(std::string_view text,
                                                  std::string_view separator) {
  const size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + separator.size())};
}

std::string_view trim(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = static_cast<char>(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
  return lowered;
}

std::string upper_case(std::string_view text) {
  std::string raised(text);
  for (char& c : raised) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return raised;
}

std::string letters_and_digits(std::string_view text) {
  std::string plain = lower_case(text);
  std::erase_if(plain, [](unsigned char c) { return std::isalnum(c) == 0; });
  return plain;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_name_character);
}

std::optional<int64_t> parse_integer(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const bool hex = text.starts_with("0x") || text.starts_with("0X");
  if (hex) text.remove_prefix(2);
  uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), magnitude, hex ? 16 : 10);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  if (negative && magnitude > uint64_t{1} << 63) return std::nullopt;
  return static_cast<int64_t>(negative ? -magnitude : magnitude);
}

std::optional<int64_t> parse_c_integer(std::string_view text) {
  std::string_view digits = text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
  if (digits.size() < 2 || digits[0] != '0' || digits[1] == 'x' || digits[1] == 'X')
    return parse_integer(text);
  const bool binary = digits[1] == 'b' || digits[1] == 'B';
  digits.remove_prefix(binary ? 2 : 1);
  uint64_t magnitude = 0;
  const auto [end, error] =
      std::from_chars(digits.begin(), digits.end(), magnitude, binary ? 2 : 8);
  if (error != std::errc{} || end != digits.end()) return std::nullopt;
  return static_cast<int64_t>(text.starts_with('-') ? -magnitude : magnitude);
}

bool matches_glob(const std::string& pattern, const std::string& text) {
  // fnmatch is slow to start, and most patterns differ in their last character or before their
  // first special one.
  if (!pattern.empty() && is_name_character(pattern.back()) && !text.ends_with(pattern.back()))
    return false;
  const size_t plain = std::strcspn(pattern.c_str(), "*?[\\");
  if (text.compare(0, plain, pattern, 0, plain) != 0) return false;
  if (plain == pattern.size()) return text.size() == plain;
  // Nor can a text match without the plain piece after a first star.
  if (pattern[plain] == '*') {
    const char* const piece = pattern.c_str() + plain + 1;
    if (*piece == '\0') return true;
    if (text.find(piece, plain, std::strcspn(piece, "*?[\\")) == std::string::npos) return false;
  }
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool matches_any_glob(std::span<const std::string> patterns, const std::string& text) {
  return std::ranges::any_of(patterns,
                             [&](const std::string& glob) { return matches_glob(glob, text); });
}

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text.data(), text.size()); }

Character first_character(std::string_view text) {
  size_t size = 0;
  UChar32 code = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): in ICU's macro.
  U8_NEXT(reinterpret_cast<const uint8_t*>(text.data()), size, text.size(), code);
  if (code < 0) return {};
  return {size, (U_GET_GC_MASK(code) & (U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) == 0 &&
                    u_hasBinaryProperty(code, UCHAR_BIDI_CONTROL) == 0 && U_IS_UNICODE_CHAR(code)};
}

std::string printable(std::string_view text, size_t limit) {
  constexpr std::string_view dots = "...";
  std::string safe;
  uint8_t seen = 0;
  for (const char c : text.substr(0, limit)) seen |= c;
  if (seen < 0x80) {
    safe.append(text.substr(0, limit));
    std::ranges::transform(safe, safe.begin(), printable_ascii);
    if (text.size() > limit && limit > dots.size())
      safe.replace(safe.size() - dots.size(), dots.size(), dots);
    return safe;
  }
  size_t before_dots = 0;
  for (size_t count = 0; count < limit && !text.empty(); ++count) {
    if (count + dots.size() == limit) before_dots = safe.size();
    const Character character = first_character(text);
    if (character.printable) safe.append(text.substr(0, character.size));
    if (!character.printable) safe += printable_ascii(text[0]);
    text.remove_prefix(character.size);
  }
  if (!text.empty() && limit > dots.size()) safe.replace(before_dots, safe.size(), dots);
  return safe;
}

}  // namespace encfuzz
