// Turns answers into the sides and the places of differences.
#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/compare/comparison.h"
#include "tables/format/table_writer.h"
#include "tables/format/value_text.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// What the text calls the number: `dmask` in `dmask:15`, and `op_sel` in `op_sel:[1,0]`.
std::string label_before(std::span<const Token> before) {
  const bool bracketed =
      std::ranges::count(before, "[", &Token::text) > std::ranges::count(before, "]", &Token::text);
  if (bracketed && before.back().text == ":")
    return std::ranges::count(before, ",", &Token::text) > 0 ? "end of a range"
                                                             : "end of the first operand";
  while (bracketed && before.back().text != "[") before = before.first(before.size() - 1);
  if (bracketed) before = before.first(before.size() - 1);
  if (before.size() < 2 || before.back().text != ":") return "";
  const Token& word = before[before.size() - 2];
  return word.type == Token::Type::word ? lower_case(word.text) : "";
}

}  // namespace

Side side_of(const Item& item) {
  return is_decoded(item) ? Side{.length = item.length, .text = item.text} : Side{};
}

Side side_with_operands(const OracleFacts& oracle, const Item& item) {
  Side side = side_of(item);
  if (!is_decoded(item) || !oracle.has_opcodes()) return side;
  side.opcode = oracle.row_of(item).name;
  side.operands = fmt::to_string(
      fmt::join(format_operands(operands_of(item), oracle.description.registers), " "));
  return side;
}

Side side_of(const Table& table, const Instruction& instruction) {
  if (!instruction.valid()) return {};
  return {.length = instruction.length,
          .opcode = table.rows[instruction.row].name,
          .operands = fmt::to_string(
              fmt::join(format_operands(instruction.operands, table.registers), " "))};
}

std::string field_type(const Table& table, const Field& field) {
  return table.types[field.type].has(Value::Kind::reg)
             ? "register"
             : fmt::format("{}-bit number", field.bits.width());
}

std::string field_bits(const Table& table, const Layout& layout, const Field& field) {
  // A scheme's word has its parts at places that no manual knows.
  return table.scheme != nullptr || field.bits.width() == 0
             ? ""
             : format_bits(field.bits, table.units, layout.size);
}

std::string format_of(const Table& table, const std::string& opcode) {
  const RowId row = table.row_index.find(opcode);
  std::string format;
  if (row == kNoRow || table.rows[row].forms.empty()) return format;
  const Layout& layout = table.layout_of(table.rows[row].forms[0]);
  for (const Field& field : layout.fields)
    if (const std::string bits = field_bits(table, layout, field); !bits.empty())
      format += bits + " ";
  return format;
}

BitField bits_in_manual(const Table& table, const Layout& layout, const Field& field) {
  std::vector<uint8_t> positions(field.bits.positions().begin(), field.bits.positions().end());
  const auto number = [&](uint8_t position) { return table.units.place(position, layout.size); };
  std::ranges::sort(positions, {}, number);
  const bool is_run = !positions.empty() && table.types[field.type].has(Value::Kind::reg) &&
                      number(positions.back()) - number(positions.front()) + 1 == positions.size();
  return is_run ? BitField(positions) : field.bits;
}

const Field* widest_number_field(const Table& table, const Instruction& instruction) {
  const Field* widest = nullptr;
  if (!instruction.valid()) return widest;
  for (const Field& field : table.layout_of(table.form_of(instruction)).fields)
    if (!table.types[field.type].has(Value::Kind::reg) &&
        (widest == nullptr || field.bits.width() > widest->bits.width()))
      widest = &field;
  return widest;
}

std::string widest_number(const Table& table, const Instruction& instruction) {
  const Field* widest = widest_number_field(table, instruction);
  return widest == nullptr ? "" : field_type(table, *widest);
}

// Each labelled number has its own parser, but a segment register is no label. A parser that keeps
// the others in 32 bits does so for every field.
Place place_of_changed_number(const Table& table, std::span<const Token> before, int64_t given,
                              const Instruction& made) {
  std::string label = label_before(before);
  if (!label.empty() && table.registers.find(upper_case(label)) == kNone)
    return {.type = std::move(label)};
  return {.type = "number",
          .name = given <= INT32_MIN || given > UINT32_MAX ? "beyond 32 bits"
                                                           : widest_number(table, made)};
}

Place operand_place(const Observations& seen, size_t oracle, const Item& item, size_t operand) {
  const OracleFacts& facts = seen.oracles[oracle];
  const Table& table = seen.target.table;
  const auto type = [&]() -> std::string {
    if (const Row& row = facts.row_of(item); row.signature != kNone) {
      const auto& declared = facts.description.signatures[row.signature].operands;
      if (operand < declared.size() && declared[operand].predicate) return "predicate";
      if (operand < declared.size() && declared[operand].register_class != kNone)
        return facts.description.classes[declared[operand].register_class].name;
    }
    if (operand_of(item, operand).is_reg()) return "register";
    // Descriptors do not tell one number from another, but the table's fields do.
    const RowId row = facts.row_of_opcode[item.opcode];
    if (row == kNoRow || table.rows[row].forms.empty()) return "number";
    const std::vector<Field>& fields = table.layout_of(table.rows[row].forms[0]).fields;
    return operand < fields.size() ? field_type(table, fields[operand]) : "number";
  };
  return {.type = type(), .operand = static_cast<int>(operand)};
}

void set_data(Difference& difference, Datum expected, Datum actual) {
  if (expected.is_number() && actual.is_number())
    difference.relation = relation_of(expected.number, actual.number);
  difference.expected.datum = std::move(expected);
  difference.actual.datum = std::move(actual);
}

}  // namespace encfuzz
