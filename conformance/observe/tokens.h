// Assembly text as tokens, in which spacing, letter case and the base of numbers no longer show.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace encfuzz {

struct Token {
  enum class Type : uint8_t { word, integer, real, mark };
  Type type = Type::mark;
  std::string_view text;
  int64_t integer = 0;
  double real = 0;

  bool is_number() const { return type == Type::integer || type == Type::real; }
  double as_real() const { return type == Type::real ? real : static_cast<double>(integer); }
};

// The tokens view `text`. `#` is dropped, and a sign belongs to its number.
void tokenise(std::string_view text, std::vector<Token>& tokens);
std::vector<Token> tokenise(std::string_view text);

bool same_token(const Token& a, const Token& b);
// Whether that holds for each pair of the two texts' tokens. It reads only those where they differ.
bool same_tokens(std::string_view a, std::string_view b);

// What sort of token it is, without its value: `number`, `v#.#h`, `lsl`.
std::string token_class(const Token& token);
// The text with each number replaced by `#`.
std::string without_numbers(std::string_view text);
// What is left of two words without their common beginning and end.
std::pair<std::string_view, std::string_view> differing_parts(std::string_view a,
                                                              std::string_view b);
// Whether the two are the signed and the unsigned reading of the same bits, such as -1 and 255.
bool differ_in_sign_only(int64_t a, int64_t b);

}  // namespace encfuzz
