// For a table with matcher rows: the assembler picks each row's opcode for its text with the row's
// features, and with no fewer.
#include "conformance/compare/comparison.h"
#include "conformance/compare/messages.h"

namespace encfuzz {
namespace {

void compare_match(const Observations& seen, size_t oracle, const MatchTrial& trial,
                   Comparison& out) {
  using enum MatchTrial::Outcome;
  const Match& match = *trial.match;
  const Table& description = seen.oracles[oracle].description;
  const auto add = [&](Sort sort) -> Difference& {
    Difference& difference = out.add(trial.index, oracle, sort);
    difference.opcode = match.opcode;
    difference.source = fmt::format("line {}", match.line);
    difference.expected.text = trial.text;
    return difference;
  };
  const auto add_gate = [&](Sort sort, const std::string& condition) {
    Difference& difference = add(sort);
    difference.place.type = condition;
    difference.features = trial.switches;
    difference.relation = condition.empty() ? Relation::extra : Relation::missing;
    if (trial.needs) difference.actual.datum = Datum::of(*trial.needs);
  };
  const auto add_refusal = [&](Sort sort, const Reply& refusal) {
    Difference& difference = add(sort);
    difference.expected.text = refusal.text;
    difference.message = refusal.message;
  };

  if (trial.outcome < picked) {
    Difference& difference = add(Sort::match_unchecked);
    difference.expected.text = match.mnemonic;
    difference.place.name = trial.unknown;
    difference.allowance = trial.outcome == other_mode ? Allowance::other_mode
                           : trial.outcome == no_text  ? Allowance::meaningless
                                                       : Allowance::undescribed;
    return;
  }
  if (trial.outcome == never_picked && !trial.answered) return;
  out.ran(trial.index, oracle, Kind::reassemble);
  if (trial.outcome != never_picked && trial.answered) out.ran(trial.index, oracle, Kind::feature);
  for (const std::string& condition : trial.spared) add_gate(Sort::match_needs_less, condition);
  for (const Reply& refusal : trial.refused_members)
    add_refusal(Sort::match_member_refusal, refusal);
  if (trial.again.is_refusal() || trial.again.is_final())
    out.ran(trial.index, oracle, Kind::assemble);
  if (trial.again.is_refusal() ||
      (trial.again.is_final() && trial.printed_again != trial.printed.text)) {
    Difference& difference = add(Sort::unstable_alias);
    difference.place = {.type = "alias", .name = complaint_of(trial.again.message)};
    difference.message = trial.again.message;
    difference.expected.bytes = trial.again.bytes;
    difference.actual = {.datum = Datum::of(trial.printed.text),
                         .length = trial.bytes.size,
                         .text = trial.printed.text,
                         .bytes = trial.bytes};
  }
  if (trial.outcome == picked_with_more) add_gate(Sort::match_needs_more, "");
  if (trial.outcome != never_picked) return;
  if (trial.instead.is_valid()) {
    Difference& difference = add(Sort::match_opcode);
    set_data(difference, Datum::of(match.opcode),
             Datum::of(description.rows[trial.instead.opcode].name));
    if (trial.shadowed) difference.allowance = Allowance::same_text;
  } else if (description.row_index.find(match.opcode) == kNoRow) {
    add(Sort::no_such_opcode).relation = Relation::missing;
  } else {
    add_refusal(Sort::match_refusal, trial.instead);
  }
}

}  // namespace

void compare_matches(const Observations& seen, size_t oracle, Comparison& out) {
  for (const MatchTrial& trial : seen.answers[oracle].matches)
    compare_match(seen, oracle, trial, out);
}

}  // namespace encfuzz
