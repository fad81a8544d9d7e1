#include "conformance/compare/address_sums.h"

#include <algorithm>

#include "tables/type.h"

namespace encfuzz {

bool order_sums(std::vector<Token>& tokens, std::span<const std::string> zero_registers) {
  const auto is_integer = [](const Token& token) { return token.type == Token::Type::integer; };
  bool found = false;
  bool inside = false;
  size_t kept = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    Token token = tokens[i];
    if (token.text == "[" || token.text == "]") inside = token.text == "[";
    found |= inside;
    if (!inside) {
      tokens[kept++] = token;
      continue;
    }
    if (i + 2 < tokens.size() && tokens[i + 1].text == "*") {
      const Token times = tokens[i + 1];
      Token name = tokens[i += 2];
      if (is_integer(name)) std::swap(token, name);
      if (std::ranges::find(zero_registers, name.text) != zero_registers.end()) continue;
      if (token.integer != 1) {
        tokens[kept++] = token;
        tokens[kept++] = times;
      }
      tokens[kept++] = name;
    } else if (token.text == "-" && i + 1 < tokens.size() && is_integer(tokens[i + 1])) {
      // The text takes in the sign too, since texts are also compared.
      const Token number = tokens[++i];
      tokens[kept++] = {
          number.type, {token.text.begin(), number.text.end()}, wrapping_sub(0, number.integer), 0};
    } else if (token.text != "+" && (!is_integer(token) || token.integer != 0) &&
               std::ranges::find(zero_registers, token.text) == zero_registers.end()) {
      tokens[kept++] = token;
    }
  }
  tokens.resize(kept);
  return found;
}

}  // namespace encfuzz
