#include "conformance/triage/finding.h"

#include <algorithm>
#include <utility>

namespace encfuzz {
namespace {

void add_missing(std::vector<std::string>& names, const std::vector<std::string>& more) {
  for (const std::string& name : more)
    if (std::ranges::count(names, name) == 0) names.push_back(name);
}

}  // namespace

bool is_plainer(const Example& a, const Example& b) {
  const auto order = [](const Example& example) {
    const Difference& d = example.difference;
    return std::tie(example.known, example.rank, d.opcode, d.input, d.sort, d.oracle,
                    d.expected.datum.text, d.actual.datum.text, d.source, d.features, d.message);
  };
  return order(a) < order(b);
}

const Reach& Finding::first_reach() const {
  return std::ranges::min_element(
             reaches, is_plainer,
             [](const auto& each) -> const Example& { return each.second.example; })
      ->second;
}

std::vector<std::string> Finding::opcodes() const {
  std::set<std::string_view> names;
  for (const auto& [series, reach] : reaches)
    for (const auto& [name, seeded] : reach.opcodes) names.insert(name);
  return {names.begin(), names.end()};
}

void merge(Finding& finding, const Finding& more) {
  // Words are of the example that a finding had when they were made, and a new one goes first.
  const bool worded = !finding.words.summary.empty();
  if (worded && finding.known && !more.known) {
    const Finding known = std::exchange(finding, more);
    return merge(finding, known);
  }
  finding.kinds |= more.kinds;
  finding.grade = std::min(finding.grade, more.grade);
  finding.valid |= more.valid;
  finding.count += more.count;
  finding.repeatable &= more.repeatable;
  finding.known &= more.known;
  finding.examples.insert(more.examples.begin(), more.examples.end());
  while (finding.examples.size() > Finding::kMaxExamples)
    finding.examples.erase(std::prev(finding.examples.end()));
  for (const auto& [layout, input] : more.triggers) {
    Input& trigger = finding.triggers.try_emplace(layout, input).first->second;
    trigger = std::min(trigger, input);
  }
  for (const auto& [series, theirs] : more.reaches) {
    const auto [place, fresh] = finding.reaches.try_emplace(series, theirs);
    Reach& reach = place->second;
    if (fresh && worded)
      std::tie(reach.example.known, reach.example.rank) = std::pair{true, UINT8_MAX};
    if (!worded && is_plainer(theirs.example, reach.example)) {
      reach.example = theirs.example;
      reach.kind = theirs.kind;
      reach.against = theirs.against;
      reach.source = theirs.source;
    }
    reach.add_edition("", theirs.edition_on(""), fresh);
    for (const auto& [name, seeded] : theirs.opcodes) {
      reach.add_edition(name, theirs.edition_on(name), !reach.opcodes.contains(name));
      reach.opcodes.try_emplace(name, true).first->second &= seeded;
    }
    reach.unseeded_kinds |= theirs.unseeded_kinds;
    add_missing(reach.baseline_ids, theirs.baseline_ids);
    for (const auto& [name, count] : theirs.wrong_registers)
      reach.wrong_registers[name] = std::max(reach.wrong_registers[name], count);
    reach.oracles |= theirs.oracles;
    reach.new_opcodes.insert(theirs.new_opcodes.begin(), theirs.new_opcodes.end());
    reach.unlisted_opcodes.insert(theirs.unlisted_opcodes.begin(), theirs.unlisted_opcodes.end());
  }
}

std::tuple<bool, Grade, int64_t> rank_of(const Finding& finding) {
  size_t opcodes = 0;
  for (const auto& [series, reach] : finding.reaches)
    opcodes = std::max(opcodes, reach.opcodes.size());
  return {!finding.valid, std::max(finding.grade, Grade::high), -static_cast<int64_t>(opcodes)};
}

void sort_findings(std::vector<Finding>& findings) {
  std::ranges::sort(findings, {}, [](const Finding& finding) {
    const bool fault = is_fault(finding.grade);
    return std::tuple{!fault, fault && finding.known, fault ? Grade::critical : finding.grade,
                      rank_of(finding), std::string_view(finding.id)};
  });
}

}  // namespace encfuzz
