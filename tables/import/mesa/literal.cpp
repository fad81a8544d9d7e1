#include "tables/import/mesa/literal.h"

#include <algorithm>
#include <cctype>

#include "tables/io/text.h"

namespace encfuzz::mesa {
namespace {

constexpr size_t kMaxNesting = 64;
constexpr std::string_view kOpening = "([{";
constexpr std::string_view kClosing = ")]}";

bool is_word_character(char c) { return is_name_character(c) || c == '.'; }
bool is_quote(char c) { return c == '"' || c == '\''; }
bool opens(const Token& token) { return kOpening.contains(token.text[0]); }
bool closes(const Token& token) { return kClosing.contains(token.text[0]); }

// Of the comment that the text begins with; 0 if there is none, and npos if it never ends.
size_t comment_size(std::string_view text, Language language) {
  if (text.starts_with(language == Language::python ? "#" : "//"))
    return std::min(text.find('\n'), text.size());
  if (language != Language::c || !text.starts_with("/*")) return 0;
  const size_t end = text.find("*/", 2);
  return end == std::string_view::npos ? end : end + 2;
}

// npos for a string that never ends.
size_t token_size(std::string_view text) {
  if (is_word_character(text[0]))
    return std::ranges::find_if_not(text, is_word_character) - text.begin();
  if (!is_quote(text[0])) return text.starts_with("==") ? 2 : 1;
  const std::string_view quote = text.substr(0, text.starts_with(std::string(3, text[0])) ? 3 : 1);
  for (size_t i = quote.size(); i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    if (text.substr(i).starts_with(quote)) return i + quote.size();
    if (text[i] == '\n' && quote.size() == 1) break;
  }
  return std::string_view::npos;
}

// Whether the first token opens a bracket that the last one closes.
bool is_bracketed(Tokens tokens) {
  if (tokens.size() < 2 || !opens(tokens.front())) return false;
  int depth = 0;
  for (const Token& token : tokens) {
    depth += static_cast<int>(opens(token)) - static_cast<int>(closes(token));
    if (depth == 0) return &token == &tokens.back();
  }
  return false;
}

std::vector<Literal> parse_items(Tokens bracketed) {
  std::vector<Literal> items;
  for (Tokens rest = bracketed.subspan(1, bracketed.size() - 2); !rest.empty();) {
    const Tokens item = tokens_before(rest, ",");
    const bool has_keyword = item.size() > 2 && item[1].text == "=";
    items.push_back(item.empty() ? Literal{.word = ",", .line = rest[0].line}
                                 : parse_literal(item.subspan(has_keyword ? 2 : 0)));
    if (has_keyword) items.back().keyword = item[0].text;
    rest = rest.subspan(std::min(item.size() + 1, rest.size()));
  }
  return items;
}

}  // namespace

Result<Listing> tokenize(std::string_view text, Language language) {
  Listing listing;
  std::vector<Token> open;
  uint32_t line = 1;
  for (size_t at = 0, size = 0; at < text.size(); at += size) {
    const std::string_view rest = text.substr(at);
    const bool is_blank = std::isspace(static_cast<unsigned char>(rest[0])) != 0;
    const size_t comment = comment_size(rest, language);
    size = comment > 0 ? comment : token_size(rest);
    if (size == std::string_view::npos)
      return bad_input("{}: a {} is never closed", line, comment > 0 ? "comment" : "string");
    const Token token{rest.substr(0, size), line,
                      open.empty() && (at == 0 || text[at - 1] == '\n')};
    if (comment > 0) listing.comments[line] = token.text;
    line += std::ranges::count(token.text, '\n');
    if (comment > 0 || is_blank) continue;
    listing.tokens.push_back(token);
    if (opens(token)) open.push_back(token);
    if (open.size() > kMaxNesting)
      return bad_input("{}: brackets are nested more than {} deep", line, kMaxNesting);
    if (!closes(token)) continue;
    if (open.empty() || kOpening.find(open.back().text) != kClosing.find(token.text))
      return bad_input("{}: '{}' closes no bracket of its kind", line, token.text);
    open.pop_back();
  }
  if (!open.empty())
    return bad_input("{}: '{}' is never closed; the file may be cut short", open.back().line,
                     open.back().text);
  return listing;
}

Tokens tokens_before(Tokens tokens, std::string_view separator) {
  int depth = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (depth == 0 && tokens[i].text == separator) return tokens.first(i);
    depth += static_cast<int>(opens(tokens[i])) - static_cast<int>(closes(tokens[i]));
  }
  return tokens;
}

Literal parse_literal(Tokens tokens) {
  using enum Literal::Kind;
  const std::string_view first = tokens[0].text;
  const uint32_t line = tokens[0].line;
  if (is_bracketed(tokens))
    return {.kind = list, .word = std::string(first), .items = parse_items(tokens), .line = line};
  if (is_word_character(first[0]) && is_bracketed(tokens.subspan(1)) && tokens[1].text == "(")
    return {.kind = call,
            .word = std::string(first),
            .items = parse_items(tokens.subspan(1)),
            .line = line};
  Literal literal{.line = line};
  for (const Token& token : tokens) literal.word += token.text;
  if (const auto value = parse_integer(literal.word); value && tokens.size() <= 2) {
    literal.kind = number;
    literal.number = *value;
  } else if (tokens.size() == 1 && is_quote(first[0])) {
    literal.kind = string;
    literal.word = first.substr(1, first.size() - 2);
  } else if (tokens.size() == 1 && is_word_character(first[0])) {
    literal.kind = name;
  }
  return literal;
}

}  // namespace encfuzz::mesa
