#include "conformance/report/known_faults.h"

#include <fmt/ranges.h>

#include "conformance/report/escape.h"
#include "conformance/report/prover.h"
#include "conformance/report/wording.h"
#include "conformance/run/reproduction.h"

namespace encfuzz {

void KnownFaults::add(Setup& setup) {
  Checker checker(setup);
  for (const BaselineEntry& entry : setup.baseline.entries()) {
    if (entry.verdict != "real") continue;
    Reproduction example = examine(checker, {entry.input, entry.opcode, entry.id, entry.kind});
    const std::string cause = example.has_subject ? example.findings[0].cause : entry.id;
    std::vector<Fault>& faults = faults_[entry.oracle];
    if (const auto shared = std::ranges::find(faults, cause, &Fault::cause);
        shared != faults.end()) {
      if (shared->targets.back() != entry.target) shared->targets.push_back(entry.target);
      continue;
    }
    Fault& fault = faults.emplace_back(Fault{cause, {entry.target}, entry.summary, entry.comment});
    fault.rows = std::ranges::count_if(setup.target->table.rows,
                                       [&](const Row& row) { return entry.lists(row.name); });
    if (!example.has_subject) continue;
    word_finding(example.findings[0], setup.participants);
    fault.example = std::move(example.findings[0]);
  }
}

std::set<std::string> KnownFaults::keep_gravest(size_t count) {
  std::set<std::string> targets;
  for (auto& [series, faults] : faults_) {
    std::ranges::stable_sort(faults, {}, [](const Fault& fault) {
      const auto [invalid, grade, unused] =
          fault.example ? rank_of(*fault.example) : std::tuple{true, Grade::low, int64_t{0}};
      return std::tuple{invalid, grade, -fault.rows};
    });
    totals_[series] = faults.size();
    faults.resize(std::min(count, faults.size()));
    for (const Fault& fault : faults) targets.insert(fault.targets[0]);
  }
  return targets;
}

void KnownFaults::add_commands(const Setup& setup) {
  Prover prover(setup);
  for (auto& [series, faults] : faults_)
    for (Fault& fault : faults)
      if (fault.example && fault.targets[0] == setup.target->profile.name)
        prover.add_commands(*fault.example);
}

std::string KnownFaults::markdown() const {
  std::string text =
      "# Known faults\n\n"
      "These are the baselines' entries with the verdict `real`, in the order in which a "
      "maintainer\nwould fix them. `encfuzz faults` prints them all. The verdicts and their "
      "sentences are model-labelled.\nThe commands are for the first target named.\n";
  for (const auto& [series, faults] : faults_) {
    text += fmt::format(
        "\n## {}: {}{}\n", markdown_escaped(series), faults.size(),
        faults.size() < totals_.at(series) ? fmt::format(" of {}", totals_.at(series)) : "");
    for (const Fault& fault : faults) {
      text += fmt::format("\n{}. On {}. {}\n", markdown_title(fault.summary),
                          markdown_escaped(fmt::to_string(fmt::join(fault.targets, ", "))),
                          markdown_title(fault.comment));
      if (!fault.example) continue;
      // The last is `encfuzz repro`, which stays only where nothing else shows the fault.
      const std::span commands = fault.example->words.commands;
      text +=
          "\n" +
          fenced(fmt::format(
              "{}\n", fmt::join(commands.first(std::max<size_t>(commands.size() - 1, 1)), "\n")));
    }
  }
  return text;
}

}  // namespace encfuzz
