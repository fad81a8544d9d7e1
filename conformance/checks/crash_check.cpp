// crash: no oracle dies, hangs or breaks the plugin interface.
#include "conformance/checks/checks.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

// Puts one field after another into an ordinary encoding of the row, to see which brings the crash.
std::string find_trigger(Batch& batch, size_t party, size_t index) {
  const Target& target = batch.target;
  const Input& input = batch.cases[index].input;
  const Instruction& ours = batch.ours[index];
  const auto [row, form] =
      target.nearest_form(input.bytes.word, ours.valid() ? ours.row : batch.cases[index].row);
  if (form == nullptr || input.lead > 0) return "";
  const Word plain = target.generator.plain(row, *form);
  const unsigned want = batch.decoded(party, index).want;
  const auto crashes = [&](const Word& word) {
    const Encoding bytes = target.table.pack(word, target.max_length);
    if (bytes == input.bytes) return true;
    const auto items = batch.oracle(party).lane(kProbeLane).first(1);
    ask_decode(items[0], bytes, want);
    batch.oracle(party).run(ENCFUZZ_DECODE, items);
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

}  // namespace

void report_crash(Batch& batch, size_t party, size_t index, const Item& item) {
  batch.report(index, crash_mismatch(party, item));
}

void check_crashes(Batch& batch, size_t party) {
  for (size_t i = 0; i < batch.cases.size(); ++i) {
    const Item& item = batch.decoded(party, i);
    if (item.status != ENCFUZZ_NOT_CHECKED) batch.ran(i, Kind::crash);
    if (item.status != ENCFUZZ_CRASHED) continue;
    Mismatch mismatch = crash_mismatch(party, item);
    // Each further hang would cost seconds.
    if (!mismatch.shape.starts_with("hangs")) mismatch.operand = find_trigger(batch, party, i);
    batch.report(i, std::move(mismatch));
  }
}

}  // namespace encfuzz
