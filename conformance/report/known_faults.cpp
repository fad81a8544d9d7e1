#include "conformance/report/known_faults.h"

#include <fmt/ranges.h>

#include "conformance/report/escape.h"
#include "conformance/repro/explanation.h"

namespace encfuzz {

void KnownFaults::add(Setup& setup) {
  Checker checker(*setup.target, setup.panel, 0);
  for (const BaselineEntry& entry : setup.baseline.entries()) {
    if (entry.verdict != "real") continue;
    Fault& fault = faults_[entry.oracle][{entry.summary, entry.comment}];
    if (std::ranges::count(fault.targets, entry.target) == 0) fault.targets.push_back(entry.target);
    if (!fault.commands.empty()) continue;
    const Batch& batch =
        checker.check_afresh(entry.input, setup.target->table.row_index.find(entry.opcode));
    Tally tally;
    tally.add_all(batch);
    for (const Finding& finding : tally.findings())
      if (finding.kind == entry.kind && is_fault(finding.grade) &&
          (fault.commands.empty() || finding.id == entry.id))
        fault.commands = explain(batch, finding).commands;
    // The last needs encfuzz, and stays only where nothing else shows the fault.
    if (fault.commands.size() > 1) fault.commands.pop_back();
    fault.opcode = entry.opcode;
  }
}

std::string KnownFaults::markdown() const {
  std::string text =
      "# Known faults\n\n`encfuzz faults` writes this page from the baselines' entries with the "
      "verdict `real`. The verdicts\n"
      "and their sentences are model-labelled. The commands are for the first target named.\n";
  for (const auto& [series, faults] : faults_) {
    text += fmt::format("\n## {}: {}\n", markdown_escaped(series), faults.size());
    for (const auto& [key, fault] : faults)
      text += fmt::format("\n**{}** ({}; {}). {}\n\n{}", markdown_escaped(key.first),
                          markdown_escaped(fault.opcode),
                          markdown_escaped(fmt::to_string(fmt::join(fault.targets, ", "))),
                          markdown_escaped(key.second),
                          fenced(fmt::format("{}\n", fmt::join(fault.commands, "\n"))));
  }
  return text;
}

}  // namespace encfuzz
