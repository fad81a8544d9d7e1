#include "conformance/compare/texts.h"

#include <algorithm>

#include "conformance/compare/address_sums.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

Datum token_datum(const Token& token) {
  if (token.is_number()) return {Datum::Type::number, token.integer, std::string(token.text)};
  return Datum::of(token.text);
}

// What a token is, whichever register or number the case has.
std::string role_of(const Token& token) {
  const std::string plain = token_class(token);
  return plain.contains('#') ? "register" : plain;
}

// The first of the tokens that is no mark, if there is one.
const Token& first_operand(std::span<const Token> tokens) {
  const auto found = std::ranges::find_if(
      tokens, [](const Token& token) { return token.type != Token::Type::mark; });
  return found == tokens.end() ? tokens[0] : *found;
}

void describe_mnemonics(std::string_view expected, std::string_view actual,
                        Difference& difference) {
  const auto [missing, added] = differing_parts(expected, actual);
  difference.sort = Sort::mnemonic;
  difference.place.type = "mnemonic";
  if (!missing.empty() && !added.empty()) return;
  difference.relation = added.empty() ? Relation::missing : Relation::extra;
  difference.place.name = printable(added.empty() ? missing : added, 40);
}

void describe_operands(const Token& expected, const Token& actual, Difference& difference) {
  Place& place = difference.place;
  place.type = expected.is_number() ? "number" : "name";
  difference.sort = Sort::operand;
  if (actual.type == Token::Type::mark && expected.type != Token::Type::mark) {
    difference.sort = Sort::operand_gap;
    difference.relation = Relation::missing;
  } else if (expected.is_number() && actual.is_number()) {
    if (expected.type == actual.type && actual.type == Token::Type::integer &&
        expected.integer != actual.integer)
      difference.relation = relation_of(expected.integer, actual.integer);
    if (difference.relation == Relation::signedness) place.name = "signedness";
  } else if (expected.is_number() || actual.is_number()) {
    place.name = "spelling";
  } else if (expected.type == Token::Type::mark) {
    difference.sort = Sort::punctuation;
    place = {.name = std::string(expected.text)};
  } else if (token_class(expected) == token_class(actual)) {
    difference.expected.datum.type = difference.actual.datum.type = Datum::Type::reg;
    place.name = "register";
  }
}

bool shifts_targets(const Dialect& dialect) {
  return dialect.target_offset != 0 || dialect.target_from_end;
}

}  // namespace

TextComparer::TextComparer(std::span<const Dialect> dialects, const Identity& oracle,
                           std::span<uint64_t> hits)
    : dialects_(dialects), hits_(hits), respells_words_(oracle.is_users()) {
  for (size_t i = 0; i < dialects_.size(); ++i) {
    const Dialect& dialect = dialects_[i];
    if (!allows(dialect.oracles, oracle)) continue;
    active_.push_back(i);
    if (shifts_targets(dialect) || !dialect.ignored_words.empty() || dialect.address_sums)
      on_equal_tokens_.push_back(i);
  }
}

bool TextComparer::applies(size_t dialect, const std::string& opcode) {
  if (opcode != opcode_ || applies_.empty()) {
    opcode_ = opcode;
    applies_.assign(dialects_.size(), std::nullopt);
  }
  std::optional<bool>& known = applies_[dialect];
  if (const Dialect& each = dialects_[dialect]; !known)
    known = allows(each.opcodes, opcode) && !matches_any_glob(each.exceptions, opcode);
  return *known;
}

void TextComparer::normalise(std::vector<Token>& tokens, const std::string& opcode) {
  for (const size_t id : active_) {
    const Dialect& dialect = dialects_[id];
    if ((dialect.ignored_words.empty() && !dialect.address_sums) || !applies(id, opcode)) continue;
    const size_t ignored = std::erase_if(tokens, [&](const Token& token) {
      return std::ranges::find(dialect.ignored_words, token.text) != dialect.ignored_words.end();
    });
    if ((dialect.address_sums && order_sums(tokens, dialect.zero_registers)) || ignored > 0)
      ++hits_[id];
  }
}

bool TextComparer::equal_tokens(size_t index, const std::string& opcode, unsigned length) {
  const Token& expected = expected_[index];
  const Token& actual = actual_[index];
  const bool integers =
      expected.type == Token::Type::integer && actual.type == Token::Type::integer;
  const bool is_target = integers && index + 1 == expected_.size();
  // A branch target that lacks its offset is wrong, though the numbers be equal.
  for (const size_t id : active_) {
    const Dialect& dialect = dialects_[id];
    if (!is_target || !shifts_targets(dialect) || !applies(id, opcode)) continue;
    ++hits_[id];
    const int64_t gap = wrapping_sub(actual.integer, expected.integer);
    return (wrapping_sub(gap, dialect.target_offset + (dialect.target_from_end ? length : 0)) &
            low_bits(dialect.wrap_bits == 0 ? 64 : dialect.wrap_bits)) == 0;
  }
  if (same_token(expected, actual)) return true;
  for (const size_t id : active_) {
    const Dialect& dialect = dialects_[id];
    const auto word = dialect.words.find(actual.text);
    const bool wraps =
        integers && dialect.wrap_bits != 0 && expected.integer != actual.integer &&
        !shifts_targets(dialect) &&
        (wrapping_sub(actual.integer, expected.integer) & low_bits(dialect.wrap_bits)) == 0;
    if ((wraps || (word != dialect.words.end() && word->second == expected.text)) &&
        applies(id, opcode)) {
      ++hits_[id];
      return true;
    }
  }
  return false;
}

bool TextComparer::matches_expected(std::string_view actual, const std::string& opcode,
                                    unsigned length) {
  tokenise(actual, actual_);
  normalise(actual_, opcode);
  const size_t shared = std::min(expected_.size(), actual_.size());
  differing_ = 0;
  while (differing_ < shared && equal_tokens(differing_, opcode, length)) ++differing_;
  return differing_ == std::max(expected_.size(), actual_.size());
}

std::string TextComparer::with_usual_words(std::string_view text, const std::string& opcode) {
  std::string usual;
  size_t done = 0;
  for (const Token& token : tokenise(text)) {
    const size_t start = token.text.data() - text.data();
    for (const size_t id : active_)
      if (const auto word = dialects_[id].words.find(token.text);
          word != dialects_[id].words.end() && done <= start && applies(id, opcode)) {
        usual.append(text.substr(done, start - done)).append(word->second);
        done = start + token.text.size();
      }
  }
  return usual.append(text.substr(done));
}

bool TextComparer::equal(std::string_view expected, std::string_view actual,
                         const std::string& opcode, unsigned length) {
  if (std::ranges::none_of(on_equal_tokens_, [&](size_t id) { return applies(id, opcode); }) &&
      same_tokens(expected, actual))
    return true;
  tokenise(expected, expected_);
  normalise(expected_, opcode);
  if (matches_expected(actual, opcode, length)) return true;
  // Regular expressions are slow, so they wait until the tokens differ.
  respelled_ = respells_words_ ? with_usual_words(actual, opcode) : std::string(actual);
  for (const size_t id : active_)
    for (const Rewrite& rewrite : dialects_[id].rewrites)
      if (applies(id, opcode) && rewrite.apply(respelled_)) ++hits_[id];
  return respelled_ != actual && matches_expected(respelled_, opcode, length);
}

bool TextComparer::same_in_reference(std::string_view expected, std::string_view again,
                                     const std::string& opcode) {
  if (expected == again) return true;
  tokenise(expected, expected_);
  tokenise(again, actual_);
  normalise(expected_, opcode);
  normalise(actual_, opcode);
  return std::ranges::equal(expected_, actual_, [](const Token& a, const Token& b) {
    return a.text == b.text || (a.type == Token::Type::integer && same_token(a, b));
  });
}

bool TextComparer::has_other_register() const {
  if (differing_ == 0 || expected_.size() != actual_.size()) return false;
  const Token& expected = expected_[differing_];
  return expected.type == Token::Type::word &&
         token_class(expected) == token_class(actual_[differing_]) &&
         std::ranges::equal(std::span(expected_).subspan(differing_ + 1),
                            std::span(actual_).subspan(differing_ + 1), same_token);
}

void TextComparer::describe(std::string_view expected, Difference& difference) const {
  if (differing_ == actual_.size() || differing_ == expected_.size()) {
    const bool missing = differing_ == actual_.size();
    const Token& token =
        first_operand(std::span(missing ? expected_ : actual_).subspan(differing_));
    difference.sort = Sort::operand_count;
    difference.relation = missing ? Relation::missing : Relation::extra;
    (missing ? difference.expected : difference.actual).datum = token_datum(token);
    difference.place.name = (missing ? "no " : "extra ") + role_of(token);
    return;
  }
  const Token& token = expected_[differing_];
  difference.expected.datum = token_datum(token);
  difference.actual.datum = token_datum(actual_[differing_]);
  if (differing_ == 0) return describe_mnemonics(token.text, actual_[0].text, difference);
  describe_operands(token, actual_[differing_], difference);
  if (const auto offset = token.text.data() - expected.data();
      offset >= 0 && offset < std::ssize(expected))
    difference.offset = offset + 1;
}

}  // namespace encfuzz
