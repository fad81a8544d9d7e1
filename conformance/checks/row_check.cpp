// descriptor, for what does not depend on operands: an oracle's row agrees with the table's, and
// with the pseudo that it is a real form of.
#include "conformance/checks/checks.h"
#include "conformance/checks/descriptors.h"
#include "tables/pseudo.h"

namespace encfuzz {
namespace {

Grade grade_of(const Party& party, const Table& table, const DescriptorDifference& difference) {
  using enum DescriptorDifference::Weight;
  const auto weight = difference.weight;
  // TableGen infers flags from patterns only after it has dumped the records.
  if (weight == memory && table.origin == "tablegen" && difference.first == "clear")
    return Grade::convention;
  if (weight == memory) return Grade::medium;
  if (party.is_older_than(table.origin, table.origin_version)) return Grade::skew;
  // A lifted table has nothing that its origin did not say.
  return weight == meaning || party.is_origin ? Grade::medium : Grade::convention;
}

void compare_with_table(Batch& batch, size_t party_index, size_t index, const Row& ours,
                        const Row& theirs) {
  const Party& party = batch.party(party_index);
  const Table& table = batch.target.table;
  for (const DescriptorDifference& each :
       compare_descriptors(table, ours, party.description, theirs))
    batch.report(index, {.kind = Kind::descriptor,
                         .grade = grade_of(party, table, each),
                         .party = party_index,
                         .stage = "table",
                         .shape = "differs from the table's descriptor in " + each.property,
                         .detail = fmt::format("{}; the table has {}", each.second, each.first),
                         .blame = Blame::party_and_table,
                         .evidence = "nothing singles out either"});
}

void compare_within_oracle(Batch& batch, size_t party, size_t index, const Row& real) {
  const Table& description = batch.party(party).description;
  const RowId pseudo = pseudo_of(description, real, batch.target.profile.opcode_suffixes);
  if (pseudo == kNoRow) return;
  for (PseudoDifference& each : compare_with_pseudo(description, real, description.rows[pseudo]))
    batch.report(index, {.kind = Kind::descriptor,
                         .grade = each.grade,
                         .party = party,
                         .stage = "pseudo",
                         .shape = std::move(each.shape),
                         .detail = std::move(each.detail),
                         .evidence = "its own descriptors disagree",
                         .against = Against::table,  // Its row brings the question up.
                         .opcode = real.name});
}

}  // namespace

void check_rows(Batch& batch, size_t party_index) {
  const Party& party = batch.party(party_index);
  for (size_t i = 0; i < batch.cases.size() && party.has_opcodes(); ++i) {
    const RowId id = batch.ours[i].valid() ? batch.ours[i].row : batch.cases[i].row;
    if (!batch.cases[i].whole_row || id == kNoRow) continue;
    const Row& ours = batch.target.table.rows[id];
    if (ours.signature == kNone) continue;
    if (party.opcode_of_row[id] == kNone) {
      batch.report(i, {.kind = Kind::descriptor,
                       .grade = Grade::skew,
                       .party = party_index,
                       .stage = "table",
                       .shape = "has no such opcode: removed, renamed, or not yet added",
                       .detail = "only the table has it",
                       .blame = Blame::party_and_table,
                       .evidence = "rows are joined by name"});
    } else if (const Row& theirs = party.description.rows[party.opcode_of_row[id]];
               theirs.signature != kNone) {
      batch.ran(i, party_index, Kind::descriptor);
      compare_with_table(batch, party_index, i, ours, theirs);
      compare_within_oracle(batch, party_index, i, theirs);
    }
  }
}

}  // namespace encfuzz
