// For rows that have no encoding: operand sets made from the descriptor go through one oracle's
// printer, and the texts through another's assembler.
#include <algorithm>

#include "conformance/observe/questions.h"
#include "tables/io/text.h"
#include "tables/operand_sets.h"

namespace encfuzz {
namespace {

// A descriptor does not say which numbers mean something, so there are several tries.
constexpr unsigned kOperandSets = 3;

struct PrintedRow {
  PrintTrial trial;
  std::vector<std::string> texts;
};

std::vector<PrintedRow> rows_to_print(const Inquiry& printer) {
  const Observations& seen = printer.seen;
  const OracleFacts& facts = printer.facts();
  std::vector<PrintedRow> rows;
  for (size_t i = 0; i < seen.cases.size(); ++i) {
    const RowId row = seen.cases[i].row;
    if (!seen.cases[i].whole_row || row == kNoRow || facts.opcode_of_row[row] == kNone) continue;
    const Row& theirs = facts.description.rows[facts.opcode_of_row[row]];
    // A question holds only so many operands, and a printer may die on a list that is cut short.
    if (seen.target.table.rows[row].forms.empty() && !theirs.has(Flag::pseudo) &&
        theirs.signature != kNone &&
        facts.description.signatures[theirs.signature].operands.size() <= kMaxOperands)
      rows.push_back({.trial = {.index = i, .printer = printer.index}});
  }
  return rows;
}

uint64_t print_set(const Inquiry& printer, unsigned set, std::vector<PrintedRow>& rows) {
  const OracleFacts& facts = printer.facts();
  Questions prints(printer.oracle, kFirstLane);
  for (size_t i = 0; i < rows.size(); ++i) {
    const uint32_t opcode = facts.opcode_of_row[printer.seen.cases[rows[i].trial.index].row];
    ask_about(prints.add(i), opcode,
              declared_operands(facts.description, facts.description.rows[opcode], set));
  }
  uint64_t excused = 0;
  prints.ask(ENCFUZZ_PRINT, [&](size_t i, const Item& item) {
    // A number may be a code that does not exist, but any register of its class is an operand.
    if (item.status == ENCFUZZ_CRASHED && !std::ranges::all_of(operands_of(item), &Value::is_reg)) {
      printer.oracle.claim_death(item);
      rows[i].trial.has_codes = true;
      ++excused;
      return;
    }
    printer.lay_death(rows[i].trial.index, item);
    printer.keep_printed(rows[i].trial.index, set, item);
    if (!is_valid(item)) return;
    const std::string text = printable(item.text, ENCFUZZ_MAX_TEXT);
    // One that fills the item has been cut short.
    if (text.size() + 1 < ENCFUZZ_MAX_TEXT && std::ranges::count(rows[i].texts, text) == 0)
      rows[i].texts.push_back(text);
  });
  return excused;
}

// A row's texts are tried until one is not refused.
void assemble_texts(const Inquiry& assembler, const std::vector<PrintedRow>& rows) {
  std::vector<PrintTrial> trials(rows.size());
  std::ranges::transform(rows, trials.begin(), &PrintedRow::trial);
  for (unsigned set = 0; set < kOperandSets; ++set) {
    Questions lines(assembler.oracle, kFirstLane);
    for (size_t i = 0; i < rows.size(); ++i)
      if (set < rows[i].texts.size() && std::ranges::all_of(trials[i].lines, &Reply::is_refusal))
        ask_assemble(lines.add(i), rows[i].texts[set]);
    lines.ask(ENCFUZZ_ASSEMBLE, [&](size_t i, const Item& line) {
      if (Death* death = assembler.lay_death(trials[i].index, line)) death->line = line.text;
      if (line.status != ENCFUZZ_NOT_CHECKED) take_reply(line, trials[i].lines.emplace_back());
    });
  }
  std::ranges::move(trials, std::back_inserter(assembler.answers().prints));
}

}  // namespace

uint64_t try_printing(const Inquiry& printer, std::span<const Inquiry> all) {
  const OracleFacts& facts = printer.facts();
  if (!facts.can(ENCFUZZ_PRINT) || facts.can(ENCFUZZ_DECODE) || !facts.has_opcodes()) return 0;
  std::vector<PrintedRow> rows = rows_to_print(printer);
  uint64_t excused = 0;
  for (unsigned set = 0; set < kOperandSets; ++set) excused += print_set(printer, set, rows);
  for (const Inquiry& assembler : all)
    if (assembler.facts().can(ENCFUZZ_ASSEMBLE) && !assembler.facts().has_opcodes())
      assemble_texts(assembler, rows);
  return excused;
}

}  // namespace encfuzz
