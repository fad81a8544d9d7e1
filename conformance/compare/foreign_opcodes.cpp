// validity: a decoder gives no opcode of another generation.
#include <fmt/ranges.h>

#include "conformance/compare/comparison.h"
#include "tables/io/text.h"

namespace encfuzz {

void compare_generations(const Observations& seen, size_t oracle, Comparison& out) {
  const Target& target = seen.target;
  const OracleFacts& facts = seen.oracles[oracle];
  // An oracle that stands in for the processor has that other one's opcodes.
  if (target.generations.others().empty() || !facts.has_opcodes() ||
      !facts.description.processor.empty())
    return;
  uint32_t last = kNone;
  std::vector<std::string> owners;
  for (size_t i = 0; i < seen.cases.size(); ++i) {
    const Item& item = seen.decoded(oracle, i);
    if (!is_valid(item)) continue;
    const Row& opcode = facts.row_of(item);
    if (std::exchange(last, item.opcode) != item.opcode)
      owners = target.generations.owners_of(opcode);
    if (owners.empty()) continue;
    Difference& difference = out.add(i, oracle, Sort::foreign_opcode);
    difference.actual = side_with_operands(facts, item);
    difference.relation = Relation::extra;
    difference.place.name = fmt::to_string(fmt::join(owners, ", "));
    // One wrong condition on a table of the decoder lets a whole format in.
    difference.place.type = cut(opcode.name, "_").first;
    if (const RowId own = target.generations.own_counterpart(opcode);
        own != kNoRow && !target.table.rows[own].forms.empty()) {
      const Encoding bytes = target.plain_encoding(own);
      difference.expected = {
          .opcode = target.table.rows[own].name,
          .bytes = Encoding::of(bytes.word, target.decoder.decode(bytes).length)};
    }
  }
}

}  // namespace encfuzz
