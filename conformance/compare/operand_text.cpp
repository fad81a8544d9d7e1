#include "conformance/compare/operand_text.h"

#include <fmt/format.h>

#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr int kMostRegistersInBank = 64;

bool touch(const Token& first, const Token& second) {
  return first.text.end() == second.text.begin();
}

std::string with_number(std::string_view pattern, int number) {
  const auto [before, after] = cut(pattern, "#");
  return pattern.contains('#') ? fmt::format("{}{}{}", before, number, after)
                               : std::string(pattern);
}

}  // namespace

OperandReader::OperandReader(std::span<const Dialect> dialects, const Identity& oracle,
                             const Registers& registers) {
  const auto add = [&](const std::string& printed, std::string own) {
    if (index_.add(printed, names_.size())) names_.emplace_back(printed, "");
    names_[index_.find(printed)].second = std::move(own);
  };
  for (RegisterId id = 1; id < registers.size(); ++id)
    if (!registers.name(id).starts_with('_')) add(lower_case(registers.name(id)), "");
  for (const Dialect& dialect : dialects) {
    if (!allows(dialect.oracles, oracle)) continue;
    for (const auto& [printed, own] : dialect.detail_names)
      for (int number = 0; number < (printed.contains('#') ? kMostRegistersInBank : 1); ++number)
        add(with_number(printed, number), with_number(own, number));
    for (const auto& [word, size] : dialect.sizes) sizes_[word] = parse_integer(size).value_or(0);
  }
}

int64_t OperandReader::size_named(std::string_view word) const {
  const auto size = sizes_.find(word);
  return size == sizes_.end() ? 0 : size->second;
}

// It moves `at` to the register's last token.
bool OperandReader::read_register(size_t& at, Piece& piece) const {
  const Token& token = tokens_[at];
  const auto take = [&](std::string_view name) {
    const uint32_t known = index_.find(name);
    if (known == kNone) return false;
    piece.role = Piece::Role::reg;
    piece.token = {.type = Token::Type::word, .text = names_[known].first};
    piece.alias = names_[known].second;
    return true;
  };
  // `4*cr7+eq`, where that is one register.
  if (token.is_number() && at + 4 < tokens_.size() && tokens_[at + 1].text == "*" &&
      tokens_[at + 3].text == "+" &&
      take(std::string(tokens_[at + 2].text).append(tokens_[at + 4].text))) {
    at += 4;
    return true;
  }
  // A number alone is a register only after a mark: `$2`, `%0`.
  if (token.is_number())
    return (tokens_[at - 1].text == "$" || tokens_[at - 1].text == "%") && take(token.text);
  // `st(1)`.
  if (at + 3 < tokens_.size() && tokens_[at + 1].text == "(" && tokens_[at + 3].text == ")" &&
      tokens_[at + 2].is_number() && take(std::string(token.text).append(tokens_[at + 2].text))) {
    at += 3;
    return true;
  }
  const auto [stem, suffix] = cut(token.text, ".");
  piece.suffix = suffix;
  return take(stem) || (!suffix.empty() && take(token.text));
}

Piece::Role OperandReader::role_of_number(size_t at) const {
  const auto is = [&](size_t place, std::string_view mark) {
    return place < tokens_.size() && tokens_[place].text == mark;
  };
  // `rsi*2`, `2*rsi` and `(%rbx,%rsi,2)`, and not `call *2`.
  const bool after_word =
      at > 2 && tokens_[at].integer != 0 && tokens_[at - 2].type == Token::Type::word;
  if (is(at + 1, "*") || (after_word && (is(at - 1, "*") || (is(at - 1, ",") && is(at + 1, ")")))))
    return Piece::Role::scale;
  // `v0.s[1]`, and not `fs:[1]` or `ptr [1]`.
  if (is(at - 1, "[") && is(at + 1, "]") && at > 2 && touch(tokens_[at - 2], tokens_[at - 1]) &&
      !is(at - 2, ":"))
    return Piece::Role::lane;
  if (is(at - 1, ":") && is(at + 1, "]") && !tokens_[at - 2].is_number())
    return Piece::Role::alignment;
  return Piece::Role::number;
}

const OperandText& OperandReader::read(std::string_view text) {
  using enum Piece::Zone;
  text_.assign(text);
  for (char& c : text_) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
  tokenise(text_, tokens_);
  result_.pieces.clear();
  result_.mnemonic = tokens_.empty() ? "" : tokens_[0].text;
  result_.has_writeback = result_.has_post_index = false;
  Piece::Zone zone = outside;
  for (size_t at = 1; at < tokens_.size(); ++at) {
    const Token& token = tokens_[at];
    const Token& last = tokens_[at - 1];
    if (token.type == Token::Type::mark) {
      const char mark = token.text[0];
      // A bracket that touches a register holds an index into it.
      if (mark == '(' ||
          (mark == '[' && (!touch(last, token) || last.text == ":" || last.text == ",")))
        zone = address;
      if (mark == '{') zone = list;
      if (mark == '}' || mark == ')') zone = outside;
      if (mark == ']' && zone == address)
        zone = at + 1 < tokens_.size() && tokens_[at + 1].text == "," ? after_address : outside;
      result_.has_writeback |= mark == '!';
      continue;
    }
    Piece piece{.zone = zone,
                .negated = last.text == "-" && (at > 2 || !touch(tokens_[0], last)),
                .token = token};
    if (read_register(at, piece)) {
      piece.ends_range = zone == list && std::exchange(piece.negated, false);
    } else if (token.is_number()) {
      piece.role = role_of_number(at);
      if (piece.negated) piece.token.integer = wrapping_sub(0, token.integer);
      piece.negated |= token.text[0] == '-';
    }
    result_.has_post_index |= zone == after_address && piece.role != Piece::Role::word;
    result_.pieces.push_back(piece);
  }
  result_.has_writeback |= result_.has_post_index;
  return result_;
}

bool is_named(const Piece& piece, std::string_view word) {
  // A description's names have no marks: `st0` for `st(0)`.
  const auto is = [&](std::string_view name) {
    size_t at = 0;
    for (const unsigned char c : word) {
      if (!is_name_character(c)) continue;
      if (at == name.size() || name[at] != std::tolower(c)) return false;
      ++at;
    }
    return at == name.size();
  };
  return is(piece.token.text) || (!piece.alias.empty() && is(piece.alias));
}

}  // namespace encfuzz
