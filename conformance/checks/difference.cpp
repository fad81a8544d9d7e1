// Words for how decodes differ, which the checks share.
#include <algorithm>

#include "conformance/checks/checks.h"
#include "tables/text.h"

namespace encfuzz {

std::string in_quotes(std::string_view text) {
  constexpr size_t limit = 160;
  // Most mismatches come through here, so it allocates once.
  std::string quoted;
  quoted.reserve(std::min(text.size(), limit) + 2);
  quoted += '`';
  append_printable(quoted, text, limit);
  quoted += '`';
  return quoted;
}

std::string field_type(const Table& table, const Field& field) {
  return table.types[field.type].has(Value::Kind::reg)
             ? "register"
             : fmt::format("{}-bit number", field.bits.width());
}

std::string operand_type(const Batch& batch, size_t party, size_t index, size_t operand) {
  const Table& description = batch.party(party).description;
  const Item& item = batch.decoded(party, index);
  if (const Row& row = description.rows[item.opcode]; row.signature != kNone) {
    const auto& declared = description.signatures[row.signature].operands;
    if (operand < declared.size() && declared[operand].predicate) return "predicate";
    if (operand < declared.size() && declared[operand].register_class != kNone)
      return description.classes[declared[operand].register_class].name;
  }
  if (operand_of(item, operand).is_reg()) return "register";
  // Descriptors do not tell one number from another, but the table's fields do.
  const Table& table = batch.target.table;
  const RowId row = batch.party(party).row_of_opcode[item.opcode];
  if (row == kNoRow || table.rows[row].forms.empty()) return "number";
  const std::vector<Field>& fields = table.layout_of(table.rows[row].forms[0]).fields;
  return operand < fields.size() ? field_type(table, fields[operand]) : "number";
}

Difference difference_between(const Batch& batch, size_t party, size_t index, const Item& after) {
  const Item& before = batch.decoded(party, index);
  if (!is_decoded(after)) return {"", "bytes that it refuses"};
  if (!batch.party(party).has_opcodes())
    return {"", std::string_view(before.text) == after.text ? "" : "another instruction"};
  if (before.opcode != after.opcode) return {"", "another opcode"};
  if (before.operand_count != after.operand_count) return {"", "another number of operands"};
  for (size_t i = 0; i < before.operand_count; ++i)
    if (!same_operand(operand_of(before, i), operand_of(after, i)))
      return {operand_type(batch, party, index, i), "another operand"};
  return {};
}

bool can_be_judged(const Batch& batch, size_t index, const Item& after) {
  return is_answered(after) ||
         (after.status == ENCFUZZ_CRASHED && !batch.in_block(index) && batch.ours[index].valid() &&
          !batch.target.decoder.decode(bytes_of(after)).valid());
}

}  // namespace encfuzz
