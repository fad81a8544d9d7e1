#include "conformance/report/known_faults.h"

#include <fmt/ranges.h>

#include "conformance/report/escape.h"
#include "conformance/report/stand_alone.h"

namespace encfuzz {

void KnownFaults::add(Setup& setup) {
  Checker checker(setup);
  for (const BaselineEntry& entry : setup.baseline.entries()) {
    if (entry.verdict != "real") continue;
    const Reproduction example =
        examine(checker, {entry.input, entry.opcode, entry.id, entry.kind});
    Fault& fault =
        faults_[entry.oracle][example.has_subject ? example.findings[0].cause : entry.id];
    if (std::ranges::count(fault.targets, entry.target) == 0) fault.targets.push_back(entry.target);
    if (!fault.summary.empty()) continue;
    fault.summary = entry.summary;
    fault.comment = entry.comment;
    if (!example.has_subject) continue;
    fault.commands = commands_for(setup, example.findings[0]);
    // The last needs encfuzz, and stays only where nothing else shows the fault.
    if (fault.commands.size() > 1) fault.commands.pop_back();
  }
}

std::string KnownFaults::markdown() const {
  std::string text =
      "# Known faults\n\n`encfuzz faults` writes this page from the baselines' entries with the "
      "verdict `real`. The verdicts\n"
      "and their sentences are model-labelled. The commands are for the first target named.\n";
  for (const auto& [series, faults] : faults_) {
    text += fmt::format("\n## {}: {}\n", markdown_escaped(series), faults.size());
    std::vector<const Fault*> order;
    order.reserve(faults.size());
    for (const auto& [cause, fault] : faults) order.push_back(&fault);
    std::ranges::sort(order, {},
                      [](const Fault* fault) { return std::tie(fault->targets, fault->summary); });
    for (const Fault* fault : order)
      text += fmt::format("\n**{}** On {}. {}\n\n{}", markdown_escaped(fault->summary + "."),
                          markdown_escaped(fmt::to_string(fmt::join(fault->targets, ", "))),
                          markdown_escaped(fault->comment),
                          fenced(fmt::format("{}\n", fmt::join(fault->commands, "\n"))));
  }
  return text;
}

}  // namespace encfuzz
