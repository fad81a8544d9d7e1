// descriptor, for what does not depend on operands: an oracle's row agrees with the table's, and
// with the pseudo that it is a real form of.
#include "conformance/compare/comparison.h"
#include "conformance/compare/descriptors.h"
#include "tables/definition.h"
#include "tables/pseudo.h"

namespace encfuzz {
namespace {

Allowance allowance_for(const OracleFacts& oracle, const Table& table, const Row& ours,
                        const DescriptorDifference& difference) {
  using enum DescriptorDifference::Weight;
  // TableGen infers flags from patterns only after it has dumped the records.
  if (difference.weight == memory)
    return table.origin_version == kDumpAlone && !ours.has(*difference.flag) ? Allowance::hint
                                                                             : Allowance::none;
  if (oracle.is_older) return Allowance::older_version;
  // A lifted table has nothing that its origin did not say.
  return difference.weight == meaning || oracle.is_origin ? Allowance::none : Allowance::hint;
}

}  // namespace

void compare_rows(const Observations& seen, size_t oracle, Comparison& out) {
  const OracleFacts& facts = seen.oracles[oracle];
  const Table& table = seen.target.table;
  for (size_t i = 0; i < seen.cases.size() && facts.has_opcodes(); ++i) {
    const RowId id = seen.whole_row_of(i);
    if (id == kNoRow || table.rows[id].signature == kNone) continue;
    const Row& ours = table.rows[id];
    if (facts.opcode_of_row[id] == kNone) {
      out.add(i, oracle, Sort::no_such_opcode).relation = Relation::missing;
      continue;
    }
    const Row& theirs = facts.description.rows[facts.opcode_of_row[id]];
    if (theirs.signature == kNone) continue;
    out.ran(i, oracle, Kind::descriptor);
    for (const DescriptorDifference& each :
         compare_descriptors(table, ours, facts.description, theirs)) {
      Difference& difference = out.add(i, oracle, Sort::row_property);
      difference.place.name = each.property;
      difference.allowance = allowance_for(facts, table, ours, each);
      set_data(difference, Datum::of(each.first), Datum::of(each.second));
    }
    const RowId pseudo = pseudo_of(facts.description, theirs, seen.target.profile.opcode_suffixes);
    if (pseudo == kNoRow || seen.target.is_foreign(id)) continue;
    for (Difference& difference :
         compare_with_pseudo(facts.description, theirs, facts.description.rows[pseudo])) {
      difference.oracle = oracle;
      difference.index = i;
      out.differences.push_back(std::move(difference));
    }
  }
}

}  // namespace encfuzz
