#include "tables/import/amd/condition.h"

#include "tables/io/text.h"

namespace encfuzz::amd {
namespace {

constexpr unsigned kMaxDepth = 64;
constexpr unsigned kMaxTestedBits = 12;

// Older files have <Expression Type="Operator">, "Id" and "Literal", and newer <op>, <id> and
// <lit>.
struct Term {
  explicit Term(Element element) {
    const std::string_view tag = element.name();
    const std::string_view type = element.attribute("Type").value();
    const auto text = [&](const char* attribute, const char* child) -> std::string_view {
      return type.empty() ? element.attribute(attribute).value() : element.child_value(child);
    };
    if (tag == "lit" || type == "Literal") number = parse_integer(text("val", "Value"));
    if (tag == "id" || type == "Id") name = text("val", "Label");
    if (tag == "op" || type == "Operator") operation = text("type", "Operator");
    for (const Element child : type.empty() ? element : element.child("Subexpressions"))
      if (std::string_view(child.name()) != "ty" &&
          std::string_view(child.attribute("Type").value()) != "ReturnType")
        operands.push_back(child);
  }

  std::optional<int64_t> number;
  std::string_view name;
  std::string_view operation;
  std::vector<Element> operands;
};

std::optional<Allowed> read_comparison(const Term& term, const FieldBits& fields) {
  const bool is_in = term.operation == "==" || term.operation == ".within";
  if (!is_in && term.operation != "!=" && term.operation != ".notwithin") return std::nullopt;
  const Term left(term.operands[0]);
  const Term right(term.operands[1]);
  if (left.operation != ".fieldderef" || left.operands.size() != 2) return std::nullopt;
  const auto field = fields.find(Term(left.operands[1]).name);
  if (field == fields.end() || field->second.width() > kMaxTestedBits) return std::nullopt;
  std::vector<bool> values(size_t{1} << field->second.width(), !is_in);
  for (const Element item :
       right.operation == ".cons_array" ? right.operands : std::vector{term.operands[1]}) {
    const int64_t value = Term(item).number.value_or(-1);
    if (value < 0) return std::nullopt;
    if (std::cmp_less(value, values.size())) values[value] = is_in;
  }
  return Allowed{{field->first, values}};
}

std::optional<Allowed> read_term(Element element, const FieldBits& fields, unsigned depth) {
  const Term term(element);
  if (term.number == 1) return Allowed{};
  if (term.operands.size() != 2 || depth > kMaxDepth) return std::nullopt;
  const bool both = term.operation == "&&";
  if (!both && term.operation != "||") return read_comparison(term, fields);
  std::optional<Allowed> left = read_term(term.operands[0], fields, depth + 1);
  const std::optional<Allowed> right = read_term(term.operands[1], fields, depth + 1);
  if (!left || !right) return std::nullopt;
  if (!both && (left->size() != 1 || right->size() != 1 || !right->contains(left->begin()->first)))
    return std::nullopt;
  for (const auto& [field, values] : *right) {
    std::vector<bool>& joined = left->try_emplace(field, values).first->second;
    for (size_t i = 0; i < values.size(); ++i)
      joined[i] = both ? joined[i] && values[i] : joined[i] || values[i];
  }
  return left;
}

}  // namespace

std::optional<Allowed> read_condition(Element expression, const FieldBits& fields) {
  return read_term(expression, fields, 0);
}

}  // namespace encfuzz::amd
