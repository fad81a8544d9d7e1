#include "tables/operand_sets.h"

#include <algorithm>

namespace encfuzz {

std::vector<Instruction> unencodable_operand_sets(const Decoder& decoder, const Encoder& encoder,
                                                  const Generator& generator, RowId row) {
  const Table& table = decoder.table();
  std::vector<Instruction> sets;
  Instruction plain;
  if (table.rows[row].forms.empty() ||
      !decoder.decode(generator.plain(row, table.rows[row].forms[0]), kMaxBytes, plain) ||
      plain.row != row)
    return sets;

  const Layout& layout = table.layout_of(table.form_of(plain));
  const std::vector<Field>& fields = layout.fields;
  for (size_t i = 0; i < fields.size(); ++i) {
    const Type& type = table.types[fields[i].type];
    if (type.width() == 0 || type.is_list() || type.has(Value::Kind::reg)) continue;
    // A guarded number is a code, not a quantity, and one past the last code has no text.
    if (std::ranges::any_of(layout.guards, [&](const Guard& guard) {
          return (guard.bits.mask() & fields[i].bits.mask()).any();
        }))
      continue;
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
