// assemble: two assemblers make the same of a line.
#include <algorithm>

#include "conformance/compare/comparison.h"
#include "conformance/compare/messages.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// Whether its bytes are the very instruction that was written. Otherwise the line is an alias or a
// pseudo-instruction, on which assemblers are free to differ.
bool is_literal(const LineTrial& trial) {
  return trial.instructions.size() == 1 && trial.instructions[0].status == ENCFUZZ_VALID &&
         same_atoms(trial.written, trial.read);
}

// No assembler has to take an expression or capitals.
bool is_as_printed(const LineTrial& trial) {
  const std::string& printed = trial.instructions[0].text;
  const auto capitals = [](std::string_view text) {
    return std::ranges::count_if(text, [](char c) { return c >= 'A' && c <= 'Z'; });
  };
  return same_tokens(trial.line.source, printed) &&
         capitals(trial.line.source) <= capitals(printed);
}

void compare_pair(const Observations& seen, size_t oracle, const LineTrial& own,
                  const LineTrial& other, Comparison& out) {
  const size_t printer = seen.oracles.printer();
  const Reply& ours = seen.answers[oracle].assembled[own.index];
  const Reply& theirs = seen.answers[printer].assembled[own.index];
  if (ours.relocated || theirs.relocated ||
      (ours.status == theirs.status && ours.bytes == theirs.bytes) ||
      (ours.is_valid() && ours.bytes.size == 0))
    return;
  const Sort sort = ours.is_refusal()     ? Sort::line_refusal
                    : theirs.is_refusal() ? Sort::line_acceptance
                                          : Sort::other_assembly;
  const LineTrial& taken = theirs.is_valid() ? other : own;
  Difference& difference = add_line(seen, oracle, own, sort, out);
  difference.counterpart = printer;
  difference.expected.bytes = theirs.bytes;
  difference.expected.datum = Datum::of(text_of(other.instructions));
  difference.actual.text = text_of(own.by_printer);
  if (!taken.instructions.empty() && taken.instructions[0].ours.valid())
    difference.opcode = seen.target.table.rows[taken.instructions[0].ours.row].name;
  if (sort == Sort::other_assembly) {
    difference.place.name = without_numbers(cut(difference.actual.text, " ").first);
    if (difference.actual.text == difference.expected.datum.text)
      difference.allowance = Allowance::same_text;
  } else {
    difference.message = (ours.is_refusal() ? ours : theirs).message;
    // A message may quote the line, in GNU's way too.
    difference.place.name = complaint_of(cut(difference.message, "`").first);
    const std::map<RowId, bool>& lacks = seen.answers[oracle].lacks_row;
    const auto row =
        lacks.find(taken.instructions.empty() ? kNoRow : taken.instructions[0].ours.row);
    difference.every_encoding = ours.is_refusal() && row != lacks.end() && row->second;
    if (difference.every_encoding) difference.place.name.clear();
  }
  const OracleFacts& facts = seen.oracles[oracle];
  const OracleFacts& counterpart = seen.oracles[printer];
  if (theirs.warned) difference.allowance = Allowance::warned;
  if (!is_literal(taken) || (sort != Sort::other_assembly && !is_as_printed(taken)))
    difference.allowance = Allowance::alias;
  // What only the newer version takes is new. What only the older takes may have been lost.
  if (facts.product == counterpart.product && facts.is_older != counterpart.is_older &&
      sort == (facts.is_older ? Sort::line_refusal : Sort::line_acceptance))
    difference.allowance = Allowance::older_version;
}

}  // namespace

void compare_assemblers(const Observations& seen, size_t oracle, Comparison& out) {
  const size_t printer = seen.oracles.printer();
  if (printer == kNone || printer == oracle || seen.answers[oracle].lines.empty()) return;
  const std::vector<LineTrial>& others = seen.answers[printer].lines;
  // A line on which one contradicts itself is that one's fault.
  const std::vector<bool> own_faults = faulted_lines(seen, oracle, out);
  const std::vector<bool> other_faults = faulted_lines(seen, printer, out);
  for (const LineTrial& trial : seen.answers[oracle].lines)
    if (const auto other = std::ranges::lower_bound(others, trial.index, {}, &LineTrial::index);
        other != others.end() && other->index == trial.index && !own_faults[trial.index] &&
        !other_faults[trial.index])
      compare_pair(seen, oracle, trial, *other, out);
}

}  // namespace encfuzz
