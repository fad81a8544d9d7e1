#include "conformance/compare/messages.h"

#include "conformance/observe/tokens.h"
#include "tables/io/text.h"

namespace encfuzz {

std::string complaint_of(std::string_view message) {
  std::string complaint;
  bool quoted = false;
  char last = ' ';
  for (const char c : printable(without_numbers(cut(message, ", did you mean").first))) {
    // An apostrophe within a word opens nothing.
    if (c == '\'' && (quoted || std::isalpha(static_cast<unsigned char>(last)) == 0))
      quoted = !quoted;
    if (c == '\'' || !quoted) complaint += c;
    last = c;
  }
  return complaint;
}

std::string_view refused_word(const Reply& refusal) {
  if (refusal.column <= 1 || refusal.column > refusal.text.size()) return {};
  const std::string_view rest = std::string_view(refusal.text).substr(refusal.column - 1);
  return rest.substr(0, rest.find_first_of(", "));
}

std::string_view refused_sort(const Reply& refusal) {
  const std::string_view text = refusal.text;
  if (!refusal.message.contains("operand") || refusal.column == 0 || refusal.column > text.size())
    return "";
  if (refusal.column == 1 || text[refusal.column - 2] == '\n' || text[refusal.column - 1] == '.')
    return "mnemonic";
  // Brackets and modifiers wrap the operand that is meant.
  const std::vector<Token> tokens = tokenise(text.substr(refusal.column - 1));
  for (size_t i = 0; i < tokens.size(); ++i)
    if (tokens[i].type != Token::Type::mark &&
        (i + 1 == tokens.size() || tokens[i + 1].text != "("))
      return tokens[i].is_number() ? "number" : "name";
  return "";
}

}  // namespace encfuzz
