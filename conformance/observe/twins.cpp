// Flips the bits of a row's numbers, to find those that leave an oracle's detail as it is.
#include "conformance/observe/facts.h"
#include "conformance/observe/questions.h"

namespace encfuzz {
namespace {

constexpr unsigned kFlipsPerField = 4;

void find_twins_of(const Inquiry& inquiry, size_t index) {
  const Observations& seen = inquiry.seen;
  const Table& table = seen.target.table;
  const Instruction& ours = seen.ours[index];
  const Encoding& own = seen.cases[index].input.bytes;
  const Word word = table.unpack(own).value_or(Word{});
  const std::vector<Field>& fields = table.layout_of(table.form_of(ours)).fields;
  const unsigned want = inquiry.want() | ENCFUZZ_WANT_DIGEST;

  Questions decodes(inquiry.oracle, kFirstLane);
  ask_decode(decodes.add(kNone), own, want);
  for (size_t i = 0; i < fields.size(); ++i) {
    // The text check sees to registers, and to the high bits of numbers.
    if (table.types[fields[i].type].has(Value::Kind::reg)) continue;
    const auto positions = fields[i].bits.positions();
    for (const uint8_t bit : positions.first(std::min<size_t>(positions.size(), kFlipsPerField)))
      if (const Encoding bytes = table.pack(word.flipped(bit), seen.target.max_length);
          seen.target.decoder.decode(bytes).row == ours.row)
        ask_decode(decodes.add(i), bytes, want);
  }
  if (decodes.size() == 1) return;
  Facts original;
  decodes.ask(ENCFUZZ_DECODE, [&](size_t field, const Item& item) {
    const Facts facts = inquiry.facts_of(item);
    if (field == kNone) {
      original = facts;
    } else if (!facts.empty() && same_facts(original, facts)) {
      inquiry.answers().twins.push_back(
          {index, &fields[field], Encoding::of({item.bytes, item.length}), item.text});
    }
  });
}

}  // namespace

void find_twins(const Inquiry& inquiry) {
  const Observations& seen = inquiry.seen;
  for (size_t i = 0; i < seen.cases.size() && !seen.only_builds; ++i)
    if (seen.cases[i].whole_row && seen.ours[i].valid() && !seen.facts(inquiry.index, i).empty())
      find_twins_of(inquiry, i);
}

}  // namespace encfuzz
