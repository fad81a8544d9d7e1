#include "tables/operand_sets.h"

#include <algorithm>

namespace encfuzz {

Operands declared_operands(const Table& table, const Row& row, unsigned guess) {
  Operands operands;
  for (const OperandInfo& info : table.signatures[row.signature].operands) {
    if (info.tied_to < operands.size()) {
      operands.push_back(operands[info.tied_to]);
    } else if (info.register_class == kNone || table.classes[info.register_class].members.empty()) {
      operands.push_back(Value::imm(guess));
    } else {
      const auto& members = table.classes[info.register_class].members;
      operands.push_back(Value::reg(members[(operands.size() * guess * 2) % members.size()]));
    }
  }
  return operands;
}

bool are_encoded_alike(std::span<const Value> given, std::span<const Value> encoded) {
  return std::ranges::equal(given, encoded, [](const Value& a, const Value& b) {
    return same_operand(a, b) ||
           (a.kind == Value::Kind::literal && b == Value::imm(static_cast<int32_t>(a.number)));
  });
}

bool is_quantity(const Table& table, const Layout& layout, size_t operand) {
  const Field& field = layout.fields[operand];
  const Type& type = table.types[field.type];
  return type.width() > 0 && !type.is_list() && !type.has(Value::Kind::reg) &&
         std::ranges::none_of(layout.guards, [&](const Guard& guard) {
           return (guard.bits.mask() & field.bits.mask()).any();
         });
}

bool is_printable_set(const Table& table, const Encoder& encoder, Instruction instruction) {
  const Row& row = table.rows[instruction.row];
  if (row.forms.empty()) return false;
  const Layout& layout = table.layout_of(row.forms[0]);
  for (size_t i = 0; i < std::min(layout.fields.size(), instruction.operands.size()); ++i) {
    const Type& type = table.types[layout.fields[i].type];
    if (Operands first; instruction.operands[i].kind == Value::Kind::imm &&
                        is_quantity(table, layout, i) &&
                        type.decode(type.allowed().at(0), 0, first))
      instruction.operands[i] = first[0];
  }
  return encoder.encode(instruction.row, instruction.operands).has_value();
}

std::vector<Instruction> unencodable_operand_sets(const Decoder& decoder, const Encoder& encoder,
                                                  const Generator& generator, RowId row) {
  const Table& table = decoder.table();
  std::vector<Instruction> sets;
  Instruction plain;
  if (table.rows[row].forms.empty() ||
      !decoder.decode(table.pack(generator.plain(row, table.rows[row].forms[0]), kMaxBytes),
                      plain) ||
      plain.row != row)
    return sets;

  const Layout& layout = table.layout_of(table.form_of(plain));
  const std::vector<Field>& fields = layout.fields;
  for (size_t i = 0; i < fields.size(); ++i) {
    const Type& type = table.types[fields[i].type];
    if (!is_quantity(table, layout, i)) continue;
    std::vector<int64_t> numbers;
    for (const uint64_t raw : generator.boundaries_of(fields[i].type))
      if (Operands one; type.decode(raw, 0, one)) numbers.push_back(one[0].number);
    std::ranges::sort(numbers);
    numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
    if (numbers.size() < 2) continue;
    uint64_t step = ~uint64_t{0};
    for (size_t n = 1; n < numbers.size(); ++n)
      step = std::min<uint64_t>(step, wrapping_sub(numbers[n], numbers[n - 1]));

    for (const int64_t number : {wrapping_add(numbers.back(), static_cast<int64_t>(step)),
                                 wrapping_sub(numbers.front(), static_cast<int64_t>(step)),
                                 wrapping_sub(numbers.back(), 1)}) {
      Instruction set = plain;
      set.operands[i] = Value::imm(number);
      if (!encoder.encode(row, set.operands)) sets.push_back(set);
    }
  }
  return sets;
}

}  // namespace encfuzz
