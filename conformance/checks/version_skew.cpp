// Tells what merely changed between versions of one oracle from what is wrong in one of them.
#include "conformance/checks/checks.h"

namespace encfuzz {
namespace {

// Whether `party` has no opcode of the name that `decoder` gave the case.
bool lacks_opcode(const Batch& batch, size_t party, size_t decoder, size_t index) {
  const Item& item = batch.decoded(decoder, index);
  return is_decoded(item) && batch.party(party).description.row_index.find(
                                 batch.party(decoder).description.rows[item.opcode].name) == kNoRow;
}

}  // namespace

void allow_for_versions(const Batch& batch, Mismatch& mismatch) {
  if (!is_fault(mismatch.grade) || mismatch.kind == Kind::crash) return;
  const Party& party = batch.party(mismatch.party);
  const Table& table = batch.target.table;
  // Operands and opcodes are an oracle's own affair, and it is their text that has to agree. A
  // newer version gets no such excuse, since it is the one in which a regression would be.
  if (mismatch.blame == Blame::party_and_table && mismatch.kind != Kind::descriptor &&
      party.is_older_than(table.origin, table.origin_version))
    mismatch.grade = Grade::skew;

  const size_t reference = batch.panel.reference;
  if (reference == kNone || !party.has_opcodes() || party.name != batch.party(reference).name ||
      party.series == batch.party(reference).series)
    return;
  // Effects come from descriptors, which are compared directly.
  if (mismatch.kind == Kind::effects) mismatch.grade = Grade::skew;
  if (mismatch.stage != "decode" || mismatch.kind == Kind::descriptor) return;
  if (lacks_opcode(batch, mismatch.party, reference, mismatch.index)) {
    mismatch.grade = Grade::skew;
    mismatch.shape = "lacks an opcode that another version has";
    mismatch.operand = mismatch.row == kNoRow || table.rows[mismatch.row].features.empty()
                           ? ""
                           : table.rows[mismatch.row].features[0];
  } else if (lacks_opcode(batch, reference, mismatch.party, mismatch.index)) {
    mismatch.grade = Grade::skew;
    mismatch.shape = "has an opcode that another version lacks";
    mismatch.operand.clear();
  }
}

}  // namespace encfuzz
