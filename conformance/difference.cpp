// Words for how decodes differ, which the checks share.
#include "conformance/checks.h"
#include "tables/text.h"

namespace encfuzz {

std::string in_quotes(std::string_view text) { return "`" + printable(text, 160) + "`"; }

std::string declared_type(const Party& party, const Item& item, size_t operand) {
  const Row& row = party.description.rows[item.opcode];
  if (row.signature != kNone) {
    const auto& declared = party.description.signatures[row.signature].operands;
    if (operand < declared.size() && declared[operand].predicate) return "predicate";
    if (operand < declared.size() && declared[operand].register_class != kNone)
      return party.description.classes[declared[operand].register_class].name;
  }
  return operand_of(item, operand).is_reg() ? "register" : "number";
}

Difference difference_between(const Party& party, const Item& before, const Item& after) {
  if (!is_decoded(after)) return {"", "bytes that it refuses"};
  if (!party.has_opcodes())
    return {"", std::string_view(before.text) == after.text ? "" : "another instruction"};
  if (before.opcode != after.opcode) return {"", "another opcode"};
  if (before.operand_count != after.operand_count) return {"", "another number of operands"};
  for (size_t i = 0; i < before.operand_count; ++i)
    if (!same_operand(operand_of(before, i), operand_of(after, i)))
      return {declared_type(party, before, i), "another operand"};
  return {};
}

}  // namespace encfuzz
