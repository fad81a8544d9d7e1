#include "conformance/compare/round_trips.h"

namespace encfuzz {

bool is_settled(const Observations& seen, size_t index, const RoundTrip& trip) {
  if (!trip.is_valid()) return trip.is_refusal();
  return trip.again == nullptr || is_answered(*trip.again) ||
         (trip.again->status == ENCFUZZ_CRASHED && seen.ours[index].valid() &&
          !seen.target.decoder.decode(trip.bytes).valid());
}

Alteration alteration_between(const Observations& seen, size_t oracle, size_t index,
                              const Item& after) {
  using What = Alteration::What;
  const OracleFacts& facts = seen.oracles[oracle];
  const Item& before = seen.decoded(oracle, index);
  if (!is_decoded(after)) return {.what = What::refused};
  if (!facts.has_opcodes())
    return {.what = std::string_view(before.text) == after.text ? What::nothing : What::opcode};
  if (before.opcode != after.opcode)
    return {What::opcode,
            {},
            Datum::of(facts.row_of(before).name),
            Datum::of(facts.row_of(after).name)};
  if (before.operand_count != after.operand_count)
    return {What::operand, {}, Datum::of(before.operand_count), Datum::of(after.operand_count)};
  const Registers& registers = facts.description.registers;
  for (size_t i = 0; i < before.operand_count; ++i)
    if (!same_operand(operand_of(before, i), operand_of(after, i)))
      return {What::operand, operand_place(seen, oracle, before, i),
              Datum::of(operand_of(before, i), registers),
              Datum::of(operand_of(after, i), registers)};
  return {};
}

Difference& add_round_trip(const Observations& seen, size_t oracle, size_t index, Sort sort,
                           const RoundTrip& trip, Alteration change, Comparison& out) {
  Difference& difference = out.add(index, oracle, sort);
  difference.place = std::move(change.place);
  difference.expected = side_of(seen.decoded(oracle, index));
  difference.expected.bytes = seen.consumed(oracle, index);
  if (trip.again != nullptr) difference.actual = side_of(*trip.again);
  difference.actual.bytes = trip.bytes;
  if (change.what == Alteration::What::opcode) difference.actual.opcode = change.after.text;
  set_data(difference, std::move(change.before), std::move(change.after));
  return difference;
}

}  // namespace encfuzz
