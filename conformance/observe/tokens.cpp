#include "conformance/observe/tokens.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "tables/io/text.h"
#include "tables/type.h"

namespace encfuzz {
namespace {

char folded(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; }
bool is_blank(char c) { return c == ' ' || c == '\t'; }

constexpr auto kInWord = [] {
  std::array<bool, 256> table{};
  for (const unsigned char c :
       std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."))
    table[c] = true;
  return table;
}();
bool in_word(char c) { return kInWord[static_cast<unsigned char>(c)]; }

Token read_number(std::string_view text) {
  if (const auto integer = parse_integer(text)) return {Token::Type::integer, text, *integer, 0};
  double real = 0;
  if (std::from_chars(text.begin(), text.end(), real).ptr == text.end())
    return {Token::Type::real, text, 0, real};
  return {Token::Type::word, text, 0, 0};
}

// The worth of a number's last digit.
double last_place(std::string_view text) {
  const auto [digits, exponent] = cut(text, "e");
  const auto decimals = static_cast<double>(cut(digits, ".").second.size());
  return std::pow(10.0, std::strtod(std::string(exponent).c_str(), nullptr) - decimals);
}

// Takes the first token off `text`. It has no text if there is none.
Token take_token(std::string_view& text) {
  while (!text.empty() && (is_blank(text[0]) || text[0] == '#')) text.remove_prefix(1);
  if (text.empty()) return {};
  const char c = text[0];
  const bool numeric = is_digit(c) || (c == '-' && text.size() > 1 && is_digit(text[1]));
  size_t end = static_cast<uint8_t>(c) < 0x80 ? 1 : first_character(text).size;
  const auto in_exponent = [&] {
    return numeric && (text[end] == '-' || text[end] == '+') && text[end - 1] == 'e' &&
           text.substr(0, end).contains('.');
  };
  if (numeric || in_word(c))
    while (end < text.size() && (in_word(text[end]) || in_exponent())) ++end;
  const std::string_view piece = text.substr(0, end);
  text.remove_prefix(end);
  if (numeric) return read_number(piece);
  return {in_word(c) ? Token::Type::word : Token::Type::mark, piece, 0, 0};
}

// How many characters two texts begin with alike, taking a tab for a space.
size_t common_length(std::string_view a, std::string_view b) {
  const size_t limit = std::min(a.size(), b.size());
  size_t at = 0;
  while (at < limit) {
    if (at + 8 <= limit) {
      std::array<uint64_t, 2> chunks{};
      std::memcpy(chunks.data(), &a[at], 8);
      std::memcpy(&chunks[1], &b[at], 8);
      const unsigned alike = std::countr_zero(chunks[0] ^ chunks[1]) / 8;
      at += alike;
      if (alike == 8) continue;
    }
    if (a[at] != b[at] && (!is_blank(a[at]) || !is_blank(b[at]))) break;
    ++at;
  }
  return at;
}

}  // namespace

void tokenise(std::string_view text, std::vector<Token>& tokens) {
  tokens.clear();
  for (Token token = take_token(text); !token.text.empty(); token = take_token(text))
    tokens.push_back(token);
}

std::vector<Token> tokenise(std::string_view text) {
  std::vector<Token> tokens;
  tokens.reserve(text.size() / 2);
  tokenise(text, tokens);
  return tokens;
}

bool same_token(const Token& a, const Token& b) {
  if (!a.is_number() || !b.is_number())
    return std::ranges::equal(a.text, b.text, {}, folded, folded);
  // Minus zero is an encoding of its own on some targets.
  if (a.type == Token::Type::integer && b.type == Token::Type::integer)
    return a.integer == b.integer && (a.integer != 0 || (a.text[0] == '-') == (b.text[0] == '-'));
  // Printers round to as few as seven digits. A digit that both print must be the same.
  const double gap = std::abs(a.as_real() - b.as_real());
  return gap == 0 || (gap <= 1e-6 * std::abs(a.as_real()) &&
                      gap <= 0.6 * std::max(last_place(a.text), last_place(b.text)));
}

bool same_tokens(std::string_view a, std::string_view b) {
  for (;;) {
    size_t skip = common_length(a, b);
    if (skip == a.size() && skip == b.size()) return true;
    // Back to where a token surely begins.
    while (skip > 0 && (in_word(a[skip - 1]) || a[skip - 1] == '-' || a[skip - 1] == '+')) --skip;
    a.remove_prefix(skip);
    b.remove_prefix(skip);
    if (!same_token(take_token(a), take_token(b))) return false;
  }
}

std::string without_numbers(std::string_view text) {
  std::string plain;
  for (const char c : text) {
    if (!is_digit(c)) plain += folded(c);
    if (is_digit(c) && !plain.ends_with('#')) plain += '#';
  }
  return plain;
}

std::pair<std::string_view, std::string_view> differing_parts(std::string_view a,
                                                              std::string_view b) {
  while (!a.empty() && !b.empty() && a.front() == b.front()) {
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  while (!a.empty() && !b.empty() && a.back() == b.back()) {
    a.remove_suffix(1);
    b.remove_suffix(1);
  }
  return {a, b};
}

std::string token_class(const Token& token) {
  return token.is_number() ? "number" : printable(without_numbers(token.text), 40);
}

bool differ_in_sign_only(int64_t a, int64_t b) {
  const int64_t low = std::min(a, b);
  const int64_t high = std::max(a, b);
  const auto gap = static_cast<uint64_t>(wrapping_sub(high, low));
  return low < 0 && high >= 0 && std::has_single_bit(gap) && static_cast<uint64_t>(high) >= gap / 2;
}

}  // namespace encfuzz
