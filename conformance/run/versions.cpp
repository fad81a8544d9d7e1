#include "conformance/run/versions.h"

#include <algorithm>

namespace encfuzz {
namespace {

// A rule may name a fault for some versions only, and it then has another id in the others.
bool is_same_fault(const Finding& fault, const Finding& other) {
  if (!is_fault(other.grade)) return false;
  const Difference& ours = fault.example().difference;
  const Difference& theirs = other.example().difference;
  return other.id == fault.id ||
         (other.rule != fault.rule && (other.rule.empty() || fault.rule.empty()) &&
          ours.sort == theirs.sort && ours.relation == theirs.relation &&
          ours.actual.datum.text == theirs.actual.datum.text &&
          ours.expected.datum.text == theirs.expected.datum.text);
}

}  // namespace

Result<std::vector<VersionTrial>> try_versions(const Setup& setup, const Finding& fault,
                                               size_t oracle) {
  const Identity& own = setup.oracles[oracle];
  std::vector<VersionTrial> trials = {
      {own.product + " " + own.full_version(), fault.views[1 + oracle], true}};
  SetupOptions options{setup.target->profile.name, setup.choices, {.none = true}};
  options.choices.oracles.resize(setup.oracles.size());
  for (size_t i = 0; i < setup.oracles.size(); ++i) options.choices.oracles[i] = setup.name_of(i);
  std::vector<std::string> names = setup.installation.oracle_names();
  std::ranges::sort(names, std::greater{});
  for (const std::string& name : names) {
    if (!name.starts_with(own.product) || name == setup.name_of(oracle)) continue;
    // Two of the run's oracles may change places, but none may stand twice.
    SetupOptions other = options;
    std::ranges::replace(other.choices.oracles, name, setup.name_of(oracle));
    other.choices.oracles[oracle] = name;
    Result<Setup> opened =
        Setup::open(setup.installation, other, setup.only_witnesses ? nullptr : setup.target);
    if (!opened && opened.error().cause != Error::Cause::unknown_target)
      return std::unexpected(opened.error());
    if (!opened) {
      trials.push_back({name});
      continue;
    }
    Checker checker(*opened);
    const Reproduction again = examine(checker, {fault.input(), fault.opcode(), fault.id});
    const Identity& tried = opened->oracles[oracle];
    trials.push_back({tried.product + " " + tried.full_version(), again.views[1 + oracle],
                      std::ranges::any_of(again.findings, [&](const Finding& finding) {
                        return finding.reaches.contains(tried.series()) &&
                               is_same_fault(fault, finding);
                      })});
  }
  return trials;
}

}  // namespace encfuzz
