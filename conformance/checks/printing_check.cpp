// decode and crash: an oracle that prints has a text for each instruction, and survives `print`.
#include "conformance/checks/checks.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

// A plugin may give lengths alone, or cover few rows. So every row has its say, whatever the run's
// own cases are.
bool prints_any_row(Batch& batch, size_t party) {
  Oracle& oracle = batch.oracle(party);
  if (oracle.can(ENCFUZZ_PRINT) || oracle.can(ENCFUZZ_ASSEMBLE)) return true;
  const std::vector<Row>& rows = batch.target.table.rows;
  bool prints = false;
  for (RowId first = 0; first < rows.size() && !prints; first += Oracle::kLaneSize) {
    Questions decodes(oracle, kProbeLane);
    for (RowId row = first; row < std::min(rows.size(), first + Oracle::kLaneSize); ++row)
      if (!rows[row].forms.empty())
        ask_decode(decodes.add(0), batch.target.plain_encoding(row), ENCFUZZ_WANT_TEXT);
    decodes.ask(ENCFUZZ_DECODE,
                [&](size_t, const Item& item) { prints |= is_decoded(item) && has_text(item); });
  }
  return prints;
}

}  // namespace

bool has_text(const Item& item) { return item.text[0] > ' ' || !trim(item.text).empty(); }

void check_empty_texts(Batch& batch, size_t party) {
  for (size_t i = 0; i < batch.cases.size(); ++i) {
    const Item& item = batch.decoded(party, i);
    if (!is_decoded(item) || has_text(item)) continue;
    std::optional<bool>& prints = batch.prints[party];
    if (!prints) prints = prints_any_row(batch, party);
    if (!*prints) return;
    batch.ran(i, party, Kind::decode);
    batch.report(i, {.kind = Kind::decode,
                     .grade = Grade::high,
                     .party = party,
                     .stage = "print",
                     .shape = "prints no text for an instruction",
                     .detail = fmt::format("it decodes {} bytes, to an empty text", item.length),
                     .evidence = "it prints other instructions"});
  }
}

// Elsewhere `print` only gets operands that cannot be encoded, on which it may die.
void check_print_operation(Batch& batch, size_t party) {
  if (!batch.oracle(party).can(ENCFUZZ_PRINT) || !batch.party(party).has_opcodes()) return;
  Questions prints(batch.oracle(party), kEncodedLane);
  for (size_t i = 0; i < batch.cases.size(); ++i) {
    const Item& decoded = batch.decoded(party, i);
    if (!batch.cases[i].whole_row || !is_valid(decoded) || batch.in_block(i)) continue;
    Item& item = prints.add(i);
    ask_about(item, decoded.opcode, operands_of(decoded));
    set_bytes(item, batch.cases[i].input.bytes);
  }
  prints.ask(ENCFUZZ_PRINT, [&](size_t i, const Item& item) {
    if (item.status == ENCFUZZ_CRASHED) report_crash(batch, party, i, item);
  });
}

}  // namespace encfuzz
