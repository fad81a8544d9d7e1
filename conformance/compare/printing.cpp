// What a printed text must be by itself: not empty, a sound list, and fit for an assembler.
#include <algorithm>
#include <cstring>

#include "conformance/compare/comparison.h"
#include "conformance/compare/messages.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// Of the first list in braces. Empty unless it is only commas and registers, by the names that the
// descriptors have for them.
std::vector<RegisterId> members_of(const char* text, const Registers& registers) {
  std::vector<RegisterId> members;
  const char* brace = std::strchr(text, '{');
  for (std::string_view rest = brace == nullptr ? "" : cut(brace + 1, "}").first; !rest.empty();) {
    const auto [name, after] = cut(rest, ",");
    const RegisterId id = name.contains('.') ? kNone : registers.find(upper_case(trim(name)));
    if (id == kNone) return {};
    members.push_back(id);
    rest = after;
  }
  return members;
}

// How many of the first members some class has together.
size_t members_in_one_class(const OracleFacts& reference, std::span<const RegisterId> members) {
  size_t most = 0;
  for (uint32_t each = 0; each < reference.description.classes.size(); ++each) {
    const auto outside =
        std::ranges::find_if(members, [&](RegisterId id) { return !reference.in_class(each, id); });
    most = std::max<size_t>(most, outside - members.begin());
  }
  return most;
}

bool are_all_operands(const Item& item, std::span<const RegisterId> members) {
  const Operands operands = operands_of(item);
  return std::ranges::all_of(
      members, [&](RegisterId id) { return std::ranges::count(operands, Value::reg(id)) > 0; });
}

}  // namespace

void compare_empty_texts(const Observations& seen, size_t oracle, Comparison& out) {
  if (!seen.answers[oracle].has_any_text.value_or(false)) return;
  for (size_t i = 0; i < seen.cases.size(); ++i) {
    const Item& item = seen.decoded(oracle, i);
    if (!is_decoded(item) || has_text(item)) continue;
    out.ran(i, oracle, Kind::decode);
    Difference& difference = out.add(i, oracle, Sort::no_text);
    difference.actual = side_of(item);
    difference.relation = Relation::missing;
    if (seen.oracles.reference != kNone)
      difference.expected = side_of(seen.decoded(seen.oracles.reference, i));
  }
}

// A list that runs past the last register goes on into unrelated ones. Decoders that descend from
// each other do so alike, and an assembler counts on in the same way, so no comparison shows it.
void compare_register_lists(const Observations& seen, Comparison& out) {
  if (seen.oracles.reference == kNone) return;
  const OracleFacts& reference = seen.oracles[seen.oracles.reference];
  const Registers& registers = reference.description.registers;
  for (size_t i = 0; i < seen.cases.size(); ++i) {
    // Where the reference prints no list, another's differs from its text. And its descriptor sees
    // to the registers that the decoder itself has put there.
    const Item& expected = seen.decoded(seen.oracles.reference, i);
    if (!is_valid(expected) || std::strchr(expected.text, '{') == nullptr ||
        are_all_operands(expected, members_of(expected.text, registers)))
      continue;
    for (size_t oracle = 0; oracle < seen.oracles.size(); ++oracle) {
      const Item& item = seen.decoded(oracle, i);
      if (!is_valid(item)) continue;
      const std::vector<RegisterId> members = members_of(item.text, registers);
      const size_t sound = members_in_one_class(reference, members);
      if (members.size() < 2 || sound == members.size()) continue;
      Difference& difference = out.add(i, oracle, Sort::list_past_class);
      difference.counterpart = seen.oracles.reference;
      difference.place.type = "list";
      difference.relation = Relation::extra;
      difference.actual = side_of(item);
      difference.actual.datum = Datum::of(Value::reg(members[sound]), registers);
    }
  }
}

void compare_printed_rows(const Observations& seen, size_t oracle, Comparison& out) {
  for (const PrintTrial& trial : seen.answers[oracle].prints) {
    if (trial.lines.empty()) continue;
    out.ran(trial.index, trial.printer, Kind::crash);
    if (trial.lines.back().status != ENCFUZZ_CRASHED)
      out.ran(trial.index, oracle, Kind::reassemble);
    if (!trial.lines.back().is_refusal()) continue;
    const Reply& first = trial.lines[0];
    Difference& difference = out.add(trial.index, oracle, Sort::printed_text_refusal);
    difference.counterpart = trial.printer;
    difference.input.text = difference.expected.text = first.text;
    difference.message = first.message;
    // A complaint that changes with the operands is about them.
    if (trial.has_codes ||
        std::ranges::count(trial.lines, first.message, &Reply::message) < std::ssize(trial.lines)) {
      difference.allowance = Allowance::meaningless;
    } else {
      difference.place.name = complaint_of(first.message);
    }
  }
}

}  // namespace encfuzz
