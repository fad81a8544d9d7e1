#include "conformance/run/views.h"

#include <fmt/ranges.h>

#include "conformance/compare/effects.h"
#include "conformance/observe/facts.h"
#include "conformance/observe/specification.h"
#include "tables/format/value_text.h"
#include "tables/hex.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

View view_of(std::string source, const Table& table, const Instruction& instruction,
             encfuzz_status otherwise) {
  if (!instruction.valid())
    return {.source = std::move(source), .status = std::string(kStatusNames[otherwise])};
  return {.source = std::move(source),
          .status = std::string(kStatusNames[ENCFUZZ_VALID]),
          .length = instruction.length,
          .opcode = table.rows[instruction.row].name,
          .operands = format_operands(instruction.operands, table.registers)};
}

View assembler_view(const Observations& seen, size_t oracle) {
  const Answers& answers = seen.answers[oracle];
  const RoundTrip reply = answers.assembled.empty() ? RoundTrip{} : answers.assembled[0];
  View view{.source = seen.oracles[oracle].label,
            .status = std::string(kStatusNames[reply.status]),
            .length = reply.bytes.size,
            .message = (reply.warned ? "warning: " : "") + printable(reply.message),
            .bytes = to_hex(reply.bytes)};
  if (reply.relocated)
    view.message += view.message.empty() ? "with a relocation" : "; with a relocation";
  if (!answers.lines.empty() && answers.lines[0].index == 0)
    view.text = text_of(answers.lines[0].instructions);
  for (const Death& death : answers.deaths)
    if (death.index == 0 && death.line.empty())
      view.message = printable(death.item.message) + " in assemble";
  return view;
}

View emulator_view(const Observations& seen, size_t oracle) {
  using enum Execution::Status;
  const OracleFacts& facts = seen.oracles[oracle];
  const Executed* executed = seen.executed(oracle, 0);
  if (executed == nullptr)
    return {.source = facts.label, .status = std::string(kStatusNames[ENCFUZZ_NOT_CHECKED])};
  const encfuzz_status status = executed->ran()                    ? ENCFUZZ_VALID
                                : executed->status == not_emulated ? ENCFUZZ_REFUSED
                                : executed->status == died         ? ENCFUZZ_CRASHED
                                                                   : ENCFUZZ_NOT_CHECKED;
  return {
      .source = facts.label,
      .status = std::string(kStatusNames[status]),
      .effects = effects_text(*facts.machine, *executed),
      .message = !executed->message.empty()
                     ? printable(executed->message)
                     : std::string(kExecutionStatusNames[static_cast<size_t>(executed->status)])};
}

}  // namespace

View oracle_view(const Observations& seen, size_t oracle) {
  if (seen.oracles[oracle].executes()) return emulator_view(seen, oracle);
  if (!seen.cases[0].input.text.empty()) return assembler_view(seen, oracle);
  const OracleFacts& facts = seen.oracles[oracle];
  // An input's own setting is its last trial. An oracle that lacks the syntax shows its usual one.
  const auto own = std::ranges::equal_range(seen.trials, size_t{0}, {}, &SettingTrial::index);
  const SettingAnswer* tried = seen.cases[0].input.setting.is_usual() || own.empty()
                                   ? nullptr
                                   : &seen.answers[oracle].tried[own.size() - 1];
  const bool in_setting = tried != nullptr && tried->item != nullptr;
  const Item& item = in_setting ? *tried->item : seen.decoded(oracle, 0);
  View view{.source = facts.label, .status = std::string(kStatusNames[item.status])};
  if (item.status == ENCFUZZ_CRASHED)
    view.message = fmt::format("{} in {}", printable(item.message), kStageNames[item.stage]);
  if (!is_decoded(item)) return view;
  view.length = item.length;
  view.text = printable(item.text, ENCFUZZ_MAX_TEXT);
  if (facts.has_opcodes()) {
    view.opcode = facts.row_of(item).name;
    view.operands = format_operands(operands_of(item), facts.description.registers);
  }
  for (const uint16_t id : std::span(item.reads, item.read_count))
    view.accessed[0].push_back(facts.description.registers.name(id));
  for (const uint16_t id : std::span(item.writes, item.write_count))
    view.accessed[1].push_back(facts.description.registers.name(id));
  view.detail = detail_lines(in_setting ? tried->facts : seen.facts(oracle, 0));
  std::vector<std::string> effects;
  if ((item.effects & ENCFUZZ_KNOWS_REGISTERS) != 0) effects.push_back(accesses_of(facts, item));
  if (find_fact(seen.facts(oracle, 0), ENCFUZZ_FACT_IMPLICIT_REGISTERS) != nullptr)
    effects.push_back("implicitly " + accesses_of(facts, item));
  if ((item.effects & ENCFUZZ_KNOWS_MEMORY) != 0)
    effects.push_back(fmt::format("memory {}", memory_access_of(item)));
  if ((item.effects & ENCFUZZ_KNOWS_FLOW) != 0) effects.emplace_back(flow_of(item));
  view.effects = fmt::to_string(fmt::join(effects, "; "));
  return view;
}

std::vector<View> views_of(const Observations& seen) {
  const Input& input = seen.cases[0].input;
  std::vector<View> views = {
      view_of("table", seen.target.table, seen.ours[0],
              input.lead > 0 || !input.text.empty() ? ENCFUZZ_NOT_CHECKED : ENCFUZZ_REFUSED)};
  for (size_t oracle = 0; oracle < seen.oracles.size(); ++oracle)
    views.push_back(oracle_view(seen, oracle));
  for (size_t i = 0; i < seen.witnesses.size(); ++i) {
    const Specification& witness = *seen.witnesses[i];
    encfuzz_status status = witness.complete ? ENCFUZZ_REFUSED : ENCFUZZ_NOT_CHECKED;
    if (!witness.rows_with(input.bytes.word).empty()) status = ENCFUZZ_SOFT_FAIL;
    views.push_back(view_of(witness.name, witness.table, seen.witnessed[i].decoded[0],
                            input.is_plain_bytes() ? status : ENCFUZZ_NOT_CHECKED));
  }
  return views;
}

}  // namespace encfuzz
