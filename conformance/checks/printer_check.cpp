// For rows that have no encoding: operand sets made from the descriptor go through the printer, and
// another oracle's assembler judges the text.
#include <set>

#include "conformance/checks/checks.h"
#include "conformance/text/tokens.h"
#include "tables/operand_sets.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

// A descriptor does not say which numbers mean something, so a row passes if any of these does.
constexpr unsigned kOperandSets = 3;

struct Trial {
  size_t index;  // Of the case.
  std::vector<std::string> texts;
  bool has_codes = false;  // The printer did not survive some number.
};

std::vector<Trial> print_rows(Batch& batch, size_t party_index) {
  const Party& party = batch.party(party_index);
  std::vector<Trial> trials;
  for (size_t i = 0; i < batch.cases.size(); ++i) {
    const RowId row = batch.cases[i].row;
    if (!batch.cases[i].whole_row || row == kNoRow || party.opcode_of_row[row] == kNone) continue;
    const Row& theirs = party.description.rows[party.opcode_of_row[row]];
    // A question holds only so many operands, and a printer may die on a list that is cut short.
    if (batch.target.table.rows[row].forms.empty() && !theirs.has(Flag::pseudo) &&
        theirs.signature != kNone &&
        party.description.signatures[theirs.signature].operands.size() <= kMaxOperands)
      trials.push_back({i, {}});
  }
  for (unsigned set = 0; set < kOperandSets; ++set) {
    Questions prints(batch.oracle(party_index), kEncodedLane);
    for (size_t i = 0; i < trials.size(); ++i) {
      const uint32_t opcode = party.opcode_of_row[batch.cases[trials[i].index].row];
      ask_about(prints.add(i), opcode,
                declared_operands(party.description, party.description.rows[opcode], set));
    }
    prints.ask(ENCFUZZ_PRINT, [&](size_t i, const Item& item) {
      if (item.status == ENCFUZZ_CRASHED) {
        // A number may be a code that does not exist, but any register of its class is an operand.
        trials[i].has_codes = !std::ranges::all_of(operands_of(item), &Value::is_reg);
        if (trials[i].has_codes) return excuse_crash(batch, party_index, item);
        report_crash(batch, party_index, trials[i].index, item);
      }
      if (!is_valid(item)) return;
      batch.ran(trials[i].index, party_index, Kind::crash);
      const std::string text = printable(item.text, ENCFUZZ_MAX_TEXT);
      // One that fills the item has been cut short.
      if (text.size() + 1 < ENCFUZZ_MAX_TEXT && std::ranges::count(trials[i].texts, text) == 0)
        trials[i].texts.push_back(text);
    });
  }
  return trials;
}

// A message without the names and numbers of its case.
std::string shape_of(std::string_view message) {
  std::string shape;
  bool quoted = false;
  for (const char c : printable(without_numbers(message))) {
    if (c == '\'') quoted = !quoted;
    if (c == '\'' || !quoted) shape += c;
  }
  return shape;
}

void judge(Batch& batch, size_t printer, size_t judge, const std::vector<Trial>& trials) {
  std::vector<bool> accepted(trials.size());
  std::vector<std::vector<Mismatch>> refusals(trials.size());
  std::vector<std::set<std::string>> messages(trials.size());
  for (unsigned set = 0; set < kOperandSets; ++set) {
    Questions lines(batch.oracle(judge), kEncodedLane);
    for (size_t i = 0; i < trials.size(); ++i)
      if (!accepted[i] && set < trials[i].texts.size())
        ask_assemble(lines.add(i), trials[i].texts[set]);
    lines.ask(ENCFUZZ_ASSEMBLE, [&](size_t i, const Item& line) {
      if (line.status == ENCFUZZ_NOT_CHECKED) return;
      if (line.status == ENCFUZZ_CRASHED) {
        report_crash(batch, judge, trials[i].index, line, in_quotes(line.text) + ": ");
      } else {
        batch.ran(trials[i].index, judge, Kind::reassemble);
      }
      accepted[i] = line.status != ENCFUZZ_REFUSED;
      if (accepted[i]) return;
      messages[i].insert(line.message);
      refusals[i].push_back(
          {.kind = Kind::reassemble,
           .grade = Grade::low,
           .party = judge,
           .stage = "print",
           .shape = fmt::format("refuses {}'s text: {}", batch.party(printer).name,
                                shape_of(line.message)),
           .detail = fmt::format("{}: {}", in_quotes(line.text), printable(line.message)),
           .evidence = "no operand set that was tried gives text that it takes",
           .input = {.text = line.text}});
    });
  }
  for (size_t i = 0; i < trials.size(); ++i) {
    if (accepted[i] || refusals[i].empty()) continue;
    Mismatch& first = refusals[i][0];
    // A complaint that changes with the operands is about them.
    if (messages[i].size() > 1 || trials[i].has_codes) {
      first.grade = Grade::convention;
      first.shape = "refuses each operand set, but for its operands";
    }
    first.blame = Blame::party_and_reference;
    batch.report(trials[i].index, std::move(first));
  }
}

}  // namespace

void check_printer(Batch& batch, size_t party) {
  const Oracle& oracle = batch.oracle(party);
  if (!oracle.can(ENCFUZZ_PRINT) || oracle.can(ENCFUZZ_DECODE) || !batch.party(party).has_opcodes())
    return;
  const std::vector<Trial> trials = print_rows(batch, party);
  for (size_t other = 0; other < batch.panel.parties.size(); ++other)
    if (batch.oracle(other).can(ENCFUZZ_ASSEMBLE) && !batch.party(other).has_opcodes())
      judge(batch, party, other, trials);
}

}  // namespace encfuzz
