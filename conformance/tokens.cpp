#include "conformance/tokens.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "tables/text.h"
#include "tables/type.h"

namespace encfuzz {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
char folded(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; }
bool in_word(char c) {
  return is_digit(c) || (folded(c) >= 'a' && folded(c) <= 'z') || c == '_' || c == '.';
}

Token read_number(std::string_view text) {
  if (const auto integer = parse_integer(text)) return {Token::Type::integer, text, *integer, 0};
  double real = 0;
  if (std::from_chars(text.begin(), text.end(), real).ptr == text.end())
    return {Token::Type::real, text, 0, real};
  return {Token::Type::word, text, 0, 0};
}

}  // namespace

void tokenise(std::string_view text, std::vector<Token>& tokens) {
  tokens.clear();
  for (size_t at = 0; at < text.size();) {
    const char c = text[at];
    const bool numeric =
        is_digit(c) || (c == '-' && at + 1 < text.size() && is_digit(text[at + 1]));
    size_t end = at + 1;
    const auto in_exponent = [&] {
      return numeric && (text[end] == '-' || text[end] == '+') && text[end - 1] == 'e' &&
             text.substr(at, end - at).contains('.');
    };
    while ((numeric || in_word(c)) && end < text.size() && (in_word(text[end]) || in_exponent()))
      ++end;
    const std::string_view piece = text.substr(at, end - at);
    if (numeric) {
      tokens.push_back(read_number(piece));
    } else if (c != ' ' && c != '\t' && c != '#') {
      tokens.push_back({in_word(c) ? Token::Type::word : Token::Type::mark, piece, 0, 0});
    }
    at = end;
  }
}

std::vector<Token> tokenise(std::string_view text) {
  std::vector<Token> tokens;
  tokenise(text, tokens);
  return tokens;
}

bool same_token(const Token& a, const Token& b) {
  if (!a.is_number() || !b.is_number())
    return std::ranges::equal(a.text, b.text, {}, folded, folded);
  // Minus zero is an encoding of its own on some targets.
  if (a.type == Token::Type::integer && b.type == Token::Type::integer)
    return a.integer == b.integer && (a.integer != 0 || (a.text[0] == '-') == (b.text[0] == '-'));
  const auto value = [](const Token& token) {
    return token.type == Token::Type::real ? token.real : static_cast<double>(token.integer);
  };
  // Printers keep as few as seven digits.
  return std::abs(value(a) - value(b)) <= 1e-6 * std::abs(value(a));
}

std::string without_numbers(std::string_view text) {
  std::string plain;
  for (const char c : text) {
    if (!is_digit(c)) plain += folded(c);
    if (is_digit(c) && !plain.ends_with('#')) plain += '#';
  }
  return plain;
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
