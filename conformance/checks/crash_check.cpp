// crash: no oracle dies, hangs or breaks the plugin interface.
#include "conformance/checks/checks.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

// Puts one field after another into an ordinary encoding of the row, to see which brings the crash.
std::string find_trigger(Batch& batch, size_t party, const Input& input, RowId hint,
                         unsigned want) {
  const Target& target = batch.target;
  const Instruction ours = target.decoder.decode(input.bytes);
  const auto [row, form] = target.nearest_form(input.bytes.word, ours.valid() ? ours.row : hint);
  if (form == nullptr || input.lead > 0) return "";
  const Word plain = target.generator.plain(row, *form);
  const auto crashes = [&](const Word& word) {
    const Encoding bytes = target.table.pack(word, target.max_length);
    if (bytes == input.bytes) return true;
    const auto items = batch.oracle(party).lane(kProbeLane).first(1);
    ask_decode(items[0], bytes, want);
    batch.oracle(party).run(ENCFUZZ_DECODE, items);
    batch.oracle(party).claim_death(items[0]);  // It is the one that is being reported.
    return items[0].status == ENCFUZZ_CRASHED;
  };
  if (crashes(plain)) return "";
  const Word culprit = target.table.unpack(input.bytes).value_or(plain);
  for (const Field& field : target.table.layout_of(*form).fields)
    if (const Word word = plain.with(field.bits.mask(), culprit); word != plain && crashes(word))
      return field_type(target.table, field);
  return "";
}

Mismatch crash_mismatch(size_t party, const Item& item) {
  // Undefined behaviour ends in one signal or another by chance, so the signal is only a detail.
  const std::string_view message = item.message;
  std::string shape = "crashes";
  if (message.starts_with("hangs")) shape = "hangs";
  if (message.starts_with("aborts")) shape = "aborts";
  if (message.starts_with("returns")) shape = printable(message);
  return {.kind = Kind::crash,
          .grade = Grade::critical,
          .party = party,
          .stage = kStageNames[item.stage],
          .shape = fmt::format("{} in {}", shape, kStageNames[item.stage]),
          .detail = printable(message),
          .evidence = "no input may do that"};
}

Mismatch decode_crash(Batch& batch, size_t party, const Item& item, RowId hint) {
  Mismatch mismatch = crash_mismatch(party, item);
  // Each further hang would cost seconds.
  if (!mismatch.shape.starts_with("hangs"))
    mismatch.operand = find_trigger(batch, party, {item.lead, bytes_of(item), {}}, hint, item.want);
  return mismatch;
}

// The question itself becomes the input, so that `repro` can ask it again.
Mismatch stray_crash(Batch& batch, size_t party, const Oracle::Death& death) {
  const Item& item = death.item;
  const Target& target = batch.target;
  Mismatch mismatch = death.operation == ENCFUZZ_DECODE ? decode_crash(batch, party, item, kNoRow)
                                                        : crash_mismatch(party, item);
  mismatch.stray = true;
  if (death.operation == ENCFUZZ_ASSEMBLE || (item.size == 0 && item.text[0] != '\0')) {
    mismatch.input.text = item.text;
    return mismatch;
  }
  mismatch.input = {item.lead, bytes_of(item), {}};
  const Encoding own = Encoding::of(mismatch.input.bytes.bytes().subspan(item.lead));
  mismatch.row = target.nearest_form(own.word, target.decoder.decode(own).row).first;
  if (mismatch.row != kNoRow) mismatch.opcode = target.table.rows[mismatch.row].name;
  return mismatch;
}

}  // namespace

void report_crash(Batch& batch, size_t party, size_t index, const Item& item,
                  std::string_view circumstance) {
  batch.oracle(party).claim_death(item);
  Mismatch mismatch = crash_mismatch(party, item);
  mismatch.detail.insert(0, circumstance);
  batch.report(index, std::move(mismatch));
}

void excuse_crash(Batch& batch, size_t party, const Item& item) {
  batch.oracle(party).claim_death(item);
  ++batch.excused_deaths[party];
}

void check_crashes(Batch& batch, size_t party) {
  for (size_t i = 0; i < batch.cases.size(); ++i) {
    const Item& item = batch.decoded(party, i);
    if (item.status != ENCFUZZ_NOT_CHECKED) batch.ran(i, party, Kind::crash);
    if (item.status != ENCFUZZ_CRASHED) continue;
    batch.oracle(party).claim_death(item);
    batch.report(i, decode_crash(batch, party, item, batch.cases[i].row));
  }
}

void check_stray_deaths(Batch& batch, size_t party) {
  for (const Oracle::Death& death : batch.oracle(party).take_deaths())
    batch.mismatches.push_back(stray_crash(batch, party, death));
}

}  // namespace encfuzz
