#include "tables/import/tablegen/record_operands.h"

#include <algorithm>
#include <utility>

#include "tables/import/tablegen/names.h"
#include "tables/io/text.h"

namespace encfuzz::tablegen {
namespace {

bool is_class(const Record& record) {
  return record.is_a("RegisterClass") || record.is_a("RegisterClassLike");
}

Result<std::string> type_of(const Record& operand) {
  if (is_class(operand)) return "reg";
  if (operand["OperandType"].kind != Init::Kind::string) return "unknown";
  const std::string& space = operand["OperandNamespace"].text;
  return operand_type((space.empty() ? "MCOI" : space) + "::" + operand["OperandType"].text);
}

const Record* class_of(const Record* operand, const Records& records) {
  if (operand != nullptr && operand->is_a("RegisterOperand"))
    operand = records.find((*operand)["RegClass"]);
  return operand != nullptr && is_class(*operand) ? operand : nullptr;
}

// `argument` is `GPR:$rd`, or `(address $base, $offset):$at`.
Result<> add_operand(const Init& argument, const Records& records, RecordOperands& operands) {
  if (argument.text == "variable_ops") {
    operands.variadic = true;
    return {};
  }
  const Record* whole = records.find(argument);
  if (whole == nullptr)
    return bad_input("the dump lacks its operand '{}'", printable(argument.text, 60));
  ENCFUZZ_TRY(type, type_of(*whole));
  const std::vector<Init>& parts = (*whole)["MIOperandInfo"].items;
  for (size_t i = 0; i < std::max<size_t>(parts.size(), 1); ++i) {
    const Record* part = parts.empty() ? whole : records.find(parts[i]);
    const bool named = i < argument.items.size();
    RecordOperand operand;
    operand.info.type = type;
    operand.info.predicate = whole->is_a("PredicateOp");
    operand.info.optional_def = whole->is_a("OptionalDefOperand");
    operand.register_class = class_of(part, records);
    operand.whole = whole;
    operand.names.push_back(argument.label);
    if (!parts.empty() && !parts[i].label.empty())
      operand.names.push_back(argument.label + "." + parts[i].label);
    if (named) operand.names.push_back(argument.items[i].label);
    std::erase(operand.names, "");
    operand.plain_register = operand.register_class != nullptr && (parts.empty() || named) &&
                             (*part)["EncoderMethod"].text.empty() &&
                             type_of(*part).value_or("") == "reg";
    operands.list.push_back(std::move(operand));
  }
  if (operands.list.size() > kMaxDeclaredOperands)
    return bad_input("it has over {} operands", kMaxDeclaredOperands);
  return {};
}

// `$rd = $rs, @earlyclobber $rd`. The later operand is tied to the earlier.
Result<> add_constraints(std::string_view constraints, RecordOperands& operands) {
  for (const std::string_view constraint : split(constraints, ",")) {
    if (trim(constraint).empty()) continue;
    const auto index = [&](std::string_view side) {
      const std::vector<std::string_view> words = split(side, " \t");
      return !words.empty() && words[0].starts_with('$') ? operands.find(words[0].substr(1))
                                                         : kNone;
    };
    if (trim(constraint).starts_with("@earlyclobber")) {
      const uint32_t result = index(cut(constraint, "@earlyclobber").second);
      if (result == kNone)
        return bad_input("the constraint '{}' names none of its operands",
                         printable(constraint, 60));
      operands.list[result].info.early_clobber = true;
      continue;
    }
    const auto [left, right] = cut(constraint, "=");
    const auto [first, second] = std::minmax({index(left), index(right)});
    if (second == kNone)
      return bad_input("the constraint '{}' does not tie two of its operands",
                       printable(constraint, 60));
    operands.list[second].info.tied_to = first;
  }
  return {};
}

}  // namespace

uint32_t RecordOperands::find(std::string_view name) const {
  for (uint32_t i = 0; i < list.size(); ++i)
    if (std::ranges::find(list[i].names, name) != list[i].names.end()) return i;
  return kNone;
}

Result<RecordOperands> read_operands(const Record& instruction, const Records& records) {
  RecordOperands operands;
  for (const std::string_view field : {"OutOperandList", "InOperandList"}) {
    if (instruction[field].kind != Init::Kind::dag) return bad_input("it has no {}", field);
    operands.defs = operands.list.size();
    for (const Init& argument : instruction[field].items)
      ENCFUZZ_CHECK(add_operand(argument, records, operands));
  }
  ENCFUZZ_CHECK(add_constraints(instruction["Constraints"].text, operands));
  return operands;
}

}  // namespace encfuzz::tablegen
