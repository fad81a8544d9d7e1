// Has an oracle encode, print and assemble what was decoded, and read the result again.
#include "conformance/observe/questions.h"

namespace encfuzz {
namespace {

// An oracle without opcodes encodes what it makes of the bytes that it is given.
void ask_about_decode(const Inquiry& inquiry, size_t index, Questions& questions) {
  const Item& decoded = inquiry.seen.decoded(inquiry.index, index);
  if (!is_valid(decoded) || inquiry.seen.in_block(index)) return;
  Item& item = questions.add(index);
  ask_about(item, decoded.opcode, operands_of(decoded));
  set_bytes(item, inquiry.seen.cases[index].input.bytes);
}

void ask_about_instruction(const Inquiry& inquiry, size_t index, const Instruction& instruction,
                           Questions& questions) {
  const OracleFacts& facts = inquiry.facts();
  if (!instruction.valid() || facts.opcode_of_row[instruction.row] == kNone) return;
  if (const auto operands = facts.own_operands(instruction.operands))
    ask_about(questions.add(index), facts.opcode_of_row[instruction.row], *operands);
}

// An oracle that does not decode gets the table's operands.
void ask_about_case(const Inquiry& inquiry, size_t index, Questions& questions) {
  if (inquiry.facts().can(ENCFUZZ_DECODE)) return ask_about_decode(inquiry, index, questions);
  ask_about_instruction(inquiry, index, inquiry.seen.ours[index], questions);
}

void encode(const Inquiry& inquiry) {
  const Observations& seen = inquiry.seen;
  std::vector<RoundTrip>& trips = inquiry.answers().encoded;
  trips.resize(seen.cases.size());
  Questions encodes(inquiry.oracle, kFirstLane);
  for (size_t i = 0; i < trips.size(); ++i) ask_about_case(inquiry, i, encodes);
  Questions decodes(inquiry.oracle, kSecondLane);
  encodes.ask(ENCFUZZ_ENCODE, [&](size_t i, const Item& item) {
    inquiry.lay_death(i, item);
    take_reply(item, trips[i]);
    if (is_valid(item) && inquiry.facts().can(ENCFUZZ_DECODE) && !seen.only_builds &&
        trips[i].bytes != seen.consumed(inquiry.index, i))
      ask_decode(decodes.add(i), trips[i].bytes, ENCFUZZ_WANT_TEXT);
  });
  decodes.ask(ENCFUZZ_DECODE,
              [&](size_t i, const Item& item) { trips[i].again = inquiry.keep(item); });
}

// A program gets the table's operands, where the reference bears them out, and the reference reads
// its bytes.
void encode_by_name(const Inquiry& inquiry, std::span<const Inquiry> all) {
  const Observations& seen = inquiry.seen;
  const size_t reference = seen.oracles.reference;
  const auto is_borne_out = [&](size_t i) {
    const Item& item = seen.decoded(reference, i);
    return is_valid(item) &&
           seen.oracles[reference].row_of_opcode[item.opcode] == seen.ours[i].row &&
           seen.oracles[reference].has_operands(item, seen.ours[i].operands);
  };
  std::vector<RoundTrip>& trips = inquiry.answers().encoded;
  trips.resize(seen.cases.size());
  Questions encodes(inquiry.oracle, kFirstLane);
  for (size_t i = 0; i < trips.size(); ++i)
    if (reference == kNone || is_borne_out(i))
      ask_about_instruction(inquiry, i, seen.ours[i], encodes);
  encodes.ask(ENCFUZZ_ENCODE, [&](size_t i, const Item& item) {
    inquiry.lay_death(i, item);
    take_reply(item, trips[i]);
  });
  if (reference == kNone || seen.only_builds) return;
  Questions decodes(all[reference].oracle, kSecondLane);
  for (size_t i = 0; i < trips.size(); ++i)
    if (trips[i].is_valid() && trips[i].bytes != seen.consumed(reference, i))
      ask_decode(decodes.add(i), trips[i].bytes, ENCFUZZ_WANT_TEXT);
  decodes.ask(ENCFUZZ_DECODE,
              [&](size_t i, const Item& item) { trips[i].again = inquiry.keep(item); });
}

// Where the oracle decodes, the text is known already. But `print` otherwise gets only operands
// that cannot be encoded, on which it may die.
void print(const Inquiry& inquiry, Questions& lines) {
  const Observations& seen = inquiry.seen;
  const bool assembles =
      !inquiry.facts().can(ENCFUZZ_DECODE) && inquiry.facts().can(ENCFUZZ_ASSEMBLE);
  Questions prints(inquiry.oracle, kSecondLane);
  for (size_t i = 0; i < seen.cases.size(); ++i)
    if (seen.cases[i].whole_row || (assembles && seen.cases[i].assemble))
      ask_about_case(inquiry, i, prints);
  prints.ask(ENCFUZZ_PRINT, [&](size_t i, const Item& item) {
    inquiry.lay_death(i, item);
    inquiry.keep_printed(i, 0, item);
    if (!assembles || !is_valid(item) || !seen.cases[i].assemble) return;
    ask_assemble(lines.add(i), item.text);
    inquiry.answers().assembled[i].text = item.text;
  });
}

void ask_to_read_again(const Inquiry& inquiry, size_t index, Questions& questions) {
  const Observations& seen = inquiry.seen;
  const Input& input = seen.cases[index].input;
  const RoundTrip& trip = inquiry.answers().assembled[index];
  if (inquiry.facts().can(ENCFUZZ_DECODE)) {
    if (trip.bytes.size > input.lead &&
        (!input.text.empty() || trip.bytes != seen.consumed(inquiry.index, index)))
      ask_decode(questions.add(index), trip.bytes, ENCFUZZ_WANT_TEXT, input.lead);
  } else if (input.text.empty() && inquiry.facts().can(ENCFUZZ_PRINT) &&
             !seen.target.holds(seen.ours[index], trip.bytes) &&
             !inquiry.answers().encoded.empty() &&
             trip.bytes != inquiry.answers().encoded[index].bytes) {
    ask_about_instruction(
        inquiry, index,
        seen.target.decode_as(inquiry.facts().row_of_opcode[trip.opcode], trip.bytes), questions);
  }
}

void assemble(const Inquiry& inquiry, Questions& lines) {
  const Observations& seen = inquiry.seen;
  std::vector<RoundTrip>& trips = inquiry.answers().assembled;
  for (size_t i = 0; i < trips.size(); ++i) {
    const Item& item = seen.decoded(inquiry.index, i);
    if (const std::string& text = seen.cases[i].input.text; !text.empty()) {
      inquiry.ask_line(text, i, lines);
    } else if (is_valid(item) && seen.cases[i].assemble && has_text(item)) {
      ask_assemble(lines.add(i), seen.in_block(i) ? inquiry.statement(i, item.text)
                                                  : std::string_view(item.text));
    }
  }
  Questions again(inquiry.oracle, kSecondLane);
  lines.ask(ENCFUZZ_ASSEMBLE, [&](size_t i, const Item& line) {
    inquiry.lay_death(i, line);
    take_reply(line, trips[i]);
    if (is_valid(line) && !seen.only_builds) ask_to_read_again(inquiry, i, again);
  });
  const bool decodes = inquiry.facts().can(ENCFUZZ_DECODE);
  again.ask(decodes ? ENCFUZZ_DECODE : ENCFUZZ_PRINT, [&](size_t i, const Item& item) {
    if (!decodes) inquiry.lay_death(i, item);
    trips[i].again = inquiry.keep(item);
  });
}

}  // namespace

void ask_round_trips(const Inquiry& inquiry, std::span<const Inquiry> all) {
  const OracleFacts& facts = inquiry.facts();
  if (facts.can(ENCFUZZ_ENCODE) && facts.is_program()) {
    encode_by_name(inquiry, all);
  } else if (facts.can(ENCFUZZ_ENCODE) && (facts.has_opcodes() || facts.can(ENCFUZZ_DECODE))) {
    encode(inquiry);
  }
  if (facts.can(ENCFUZZ_ASSEMBLE)) inquiry.answers().assembled.resize(inquiry.seen.cases.size());
  Questions lines(inquiry.oracle, kFirstLane);
  if (facts.can(ENCFUZZ_PRINT) && facts.has_opcodes()) print(inquiry, lines);
  if (facts.can(ENCFUZZ_ASSEMBLE)) assemble(inquiry, lines);
}

}  // namespace encfuzz
