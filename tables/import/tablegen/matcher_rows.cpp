#include "tables/import/tablegen/matcher_rows.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "tables/import/tablegen/names.h"
#include "tables/io/text.h"

namespace encfuzz::tablegen {
namespace {

constexpr std::string_view kClassPrefix = "MCK_";
constexpr std::string_view kPredicatesPrefix = "AMFBS_";

// Other characters are spelt by their code, as `_91_`.
constexpr std::array<std::pair<std::string_view, char>, 9> kNamedCharacters = {{
    {"STAR", '*'},
    {"PCT", '%'},
    {"COLON", ':'},
    {"EXCLAIM", '!'},
    {"DOT", '.'},
    {"LT", '<'},
    {"GT", '>'},
    {"MINUS", '-'},
    {"HASH", '#'},
}};

constexpr std::array<std::string_view, 20> kPredicateStarts = {
    "Has",     "has",    "Is",      "is",      "Use",   "Not",      "not",
    "No",      "Dont",   "In",      "Pre",     "Are",   "Can",      "Supports",
    "Feature", "Enable", "Disable", "Prefers", "Needs", "anonymous"};

std::optional<char> escaped_character(std::string_view name) {
  for (const auto& [known, c] : kNamedCharacters)
    if (name == known) return c;
  const int64_t code = is_number(name) ? parse_integer(name).value_or(0) : 0;
  if (code <= ' ' || code > '~') return std::nullopt;
  const char c = static_cast<char>(code);
  return c == '_' || !is_name_character(c) ? std::optional(c) : std::nullopt;
}

std::optional<std::string> unescape(std::string_view name) {
  std::string text;
  while (name.contains('_')) {
    const auto [plain, escaped] = cut(name, "_");
    const auto [code, after] = cut(escaped, "_");
    const auto c = escaped_character(code);
    if (!c || code == escaped) return std::nullopt;
    text.append(plain).push_back(*c);
    name = after;
  }
  return text.append(name);
}

// A class has a capital and begins with a letter, which keeps VReg_64_Align2 from being a token.
std::string guess_operand(std::string_view name) {
  const auto token = unescape(name);
  const bool is_token = token && (name[0] == '_' || is_digit(name[0]) || name.contains("_DOT_") ||
                                  lower_case(*token) == *token);
  return is_token ? "'" + *token : std::string(name);
}

bool starts_predicate(std::string_view piece) {
  return std::ranges::any_of(kPredicateStarts, [&](std::string_view start) {
    return piece.starts_with(start) &&
           (piece.size() == start.size() || !is_lower(piece[start.size()]));
  });
}

// An underscore may also lie within a name, as in HasV8_1a and HasSVE_or_SME.
std::vector<std::string> guess_predicates(std::string_view joined) {
  std::vector<std::string> names;
  if (joined == "None") return names;
  std::string_view previous;
  for (const std::string_view piece : split(joined, "_")) {
    if (names.empty() || (starts_predicate(piece) && previous != "or" && previous != "and")) {
      names.emplace_back(piece);
    } else {
      names.back().append(previous.end(), piece.end());
    }
    previous = piece;
  }
  return names;
}

bool has_prefix(std::string_view name, std::string_view prefix) {
  return name.starts_with(prefix) && name.size() > prefix.size() && is_identifier(name);
}

}  // namespace

void MatcherRows::declare_class(std::string_view name, std::string_view comment) {
  if (!has_prefix(name, kClassPrefix)) return;
  if (comment.size() > 2 && comment.starts_with('\'') && comment.ends_with('\'')) {
    if (is_one_word(comment)) operands_[std::string(name)] = comment.substr(0, comment.size() - 1);
  } else if (comment.contains(" class")) {
    operands_[std::string(name)] = name.substr(kClassPrefix.size());
  }
}

void MatcherRows::declare_predicates(const Fields& bits) {
  std::string joined = "AMFBS";
  std::vector<std::string> names;
  for (const std::string_view bit : bits) {
    if (!bit.ends_with("Bit") || !has_prefix(bit.substr(0, bit.size() - 3), "Feature_")) return;
    names.emplace_back(bit.substr(8, bit.size() - 11));
    joined.append("_").append(names.back());
  }
  predicates_[joined] = std::move(names);
}

Result<> MatcherRows::add_row(std::string_view mnemonic, const Fields& fields,
                              const Fields& classes, uint32_t line) {
  if (fields.size() != 3)
    return bad_input("a matcher row has {} fields before its classes, not 4", fields.size() + 1);
  if (!mnemonic.empty() && (!is_one_word(mnemonic) || mnemonic[0] == '#'))
    return bad_input("'{}' cannot be a mnemonic", printable(mnemonic, 40));
  if (!is_identifier(unqualified(fields[0])))
    return bad_input("'{}' is not an opcode", printable(fields[0], 60));
  if (!fields[1].starts_with("Convert"))
    return bad_input("expected a name like Convert__Reg1_0, not '{}'", printable(fields[1], 60));
  if (!has_prefix(fields[2], kPredicatesPrefix))
    return bad_input("expected a name like AMFBS_None, not '{}'", printable(fields[2], 60));
  if (namespace_.empty() && is_identifier(namespace_of(fields[0])))
    namespace_ = namespace_of(fields[0]);

  Match match{std::string(unqualified(fields[0])), std::string(mnemonic), {}, {}, line};
  if (!is_identifier(fields[1]))
    return bad_input("'{}' is not the name of a conversion", printable(fields[1], 60));
  match.conversion = fields[1];
  const auto [predicates, unknown] = predicates_.try_emplace(fields[2]);
  if (unknown)
    predicates->second =
        guess_predicates(std::string_view(fields[2]).substr(kPredicatesPrefix.size()));
  match.predicates = predicates->second;
  match.operands.reserve(classes.size());
  for (const std::string& name : classes) {
    const auto [operand, fresh] = operands_.try_emplace(name);
    if (fresh && !has_prefix(name, kClassPrefix))
      return bad_input("expected a class like MCK_Imm, not '{}'", printable(name, 60));
    if (fresh) operand->second = guess_operand(std::string_view(name).substr(kClassPrefix.size()));
    match.operands.push_back(operand->second);
  }
  table_.matches.push_back(std::move(match));
  return {};
}

}  // namespace encfuzz::tablegen
