// reassemble: what an oracle prints, it assembles to the same instruction, and a number that it
// cannot encode, it refuses.
#include <algorithm>

#include "conformance/compare/comparison.h"
#include "conformance/compare/messages.h"
#include "conformance/compare/round_trips.h"
#include "conformance/observe/tokens.h"

namespace encfuzz {
namespace {

Datum datum_of(const Token& token) {
  return {Datum::Type::number, token.integer, std::string(token.text)};
}

struct ChangedNumber {
  Datum given;
  Datum printed;
  std::vector<Token> before;
};

// The integer, if the texts differ in one and nothing else. An assembler may rightly answer
// with an alias or a shifted immediate, but then more than that changes.
std::optional<ChangedNumber> changed_number(std::string_view given, std::string_view printed) {
  const std::vector<Token> before = tokenise(given);
  const std::vector<Token> after = tokenise(printed);
  std::optional<ChangedNumber> changed;
  // A number beside the dot is part of an address.
  if (before.size() != after.size() || std::ranges::count(before, ".", &Token::text) > 0)
    return changed;
  for (size_t i = 0; i < before.size(); ++i) {
    if (same_token(before[i], after[i])) continue;
    if (before[i].type != Token::Type::integer || after[i].type != Token::Type::integer)
      return std::nullopt;
    if (before[i].integer == after[i].integer ||
        differ_in_sign_only(before[i].integer, after[i].integer))
      continue;
    if (changed) return std::nullopt;
    changed = {datum_of(before[i]),
               datum_of(after[i]),
               {before.begin(), before.begin() + static_cast<ptrdiff_t>(i)}};
  }
  return changed;
}

void compare_given_text(const Observations& seen, size_t oracle, size_t index, Comparison& out) {
  const RoundTrip& trip = seen.answers[oracle].assembled[index];
  const Item* again = trip.again;
  if (trip.relocated || again == nullptr || !is_decoded(*again) || again->length != again->size)
    return;
  const std::string& text = seen.cases[index].input.text;
  auto numbers = changed_number(text, again->text);
  if (!numbers) return;
  Difference& difference = out.add(index, oracle, Sort::changed_number);
  difference.expected.text = text;
  difference.message = trip.message;
  if (warns_of_change(seen, oracle, index)) difference.allowance = Allowance::warned;
  difference.actual = side_of(*again);
  difference.input.bytes = difference.actual.bytes = bytes_of(*again);
  difference.place =
      place_of_changed_number(seen.target.table, numbers->before, numbers->given.number,
                              seen.target.decoder.decode(difference.actual.bytes));
  set_data(difference, std::move(numbers->given), std::move(numbers->printed));
  if (const OracleFacts& facts = seen.oracles[oracle]; facts.has_opcodes())
    difference.opcode = facts.row_of(*again).name;
}

void compare_own_text(const Observations& seen, size_t oracle, size_t index, Comparison& out) {
  const RoundTrip& trip = seen.answers[oracle].assembled[index];
  if (trip.is_refusal()) {
    Difference& difference =
        add_round_trip(seen, oracle, index, Sort::own_text_refusal, trip, {}, out);
    difference.place = {.type = std::string(refused_sort(trip)),
                        .name = complaint_of(trip.message)};
    difference.message = trip.message;
    if (const std::string_view word = refused_word(trip); !word.empty())
      difference.actual.datum = Datum::of(word);
    return;
  }
  if (trip.again == nullptr) return;
  Alteration change = alteration_between(seen, oracle, index, *trip.again);
  if (change.what == Alteration::What::nothing) return;
  const bool same_text = is_decoded(*trip.again) &&
                         std::string_view(seen.decoded(oracle, index).text) == trip.again->text;
  Sort sort = same_text ? Sort::unprinted_operand : Sort::reassembled_operand;
  if (change.what == Alteration::What::opcode)
    sort = same_text ? Sort::second_opcode : Sort::reassembled_opcode;
  if (change.what == Alteration::What::refused) sort = Sort::reassembled_refusal;
  add_round_trip(seen, oracle, index, sort, trip, std::move(change), out);
}

// An encoder takes any number that fits a field, and no decoder vouches for it. So only text that
// the assembler accepts can show a fault.
void compare_printed_operands(const Observations& seen, size_t oracle, size_t index,
                              Comparison& out) {
  const RoundTrip& trip = seen.answers[oracle].assembled[index];
  if (trip.again == nullptr || !is_valid(*trip.again)) return;
  Difference& difference = out.add(index, oracle, Sort::reassembled_operand);
  difference.expected.text = trip.text;
  difference.actual = {.length = trip.bytes.size, .text = trip.again->text, .bytes = trip.bytes};
  set_data(difference, Datum::of(trip.text), Datum::of(trip.again->text));
  if (trip.text == trip.again->text) difference.allowance = Allowance::same_text;
}

}  // namespace

void compare_assemblies(const Observations& seen, size_t oracle, Comparison& out) {
  const std::vector<RoundTrip>& trips = seen.answers[oracle].assembled;
  const bool decodes = seen.oracles[oracle].can(ENCFUZZ_DECODE);
  for (size_t i = 0; i < trips.size(); ++i) {
    const bool given = !seen.cases[i].input.text.empty();
    if (!is_settled(seen, i, trips[i]) || (!given && !decodes && !trips[i].is_valid())) continue;
    if (!given || (decodes && seen.cases[i].edition == 1)) out.ran(i, oracle, Kind::reassemble);
    if (given) {
      compare_given_text(seen, oracle, i, out);
    } else if (decodes) {
      compare_own_text(seen, oracle, i, out);
    } else {
      compare_printed_operands(seen, oracle, i, out);
    }
  }
}

}  // namespace encfuzz
