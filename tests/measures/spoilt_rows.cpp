#include "tests/measures/spoilt_rows.h"

#include <cstdlib>

#include "conformance/run/diff_run.h"
#include "conformance/triage/change_causes.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// Without `diff`'s own comparison, which is being measured. A write that is listed twice is not
// lost.
bool is_spoilt(const Item& sound, const Item& other) {
  return is_valid(sound) && (!is_valid(other) || std::strcmp(sound.text, other.text) != 0 ||
                             std::set(sound.writes, sound.writes + sound.write_count) !=
                                 std::set(other.writes, other.writes + other.write_count));
}

Result<std::set<std::string>> find_spoilt(const Installation& installation,
                                          const std::string& target, const CheckOptions& options,
                                          const std::string& wrapper) {
  ENCFUZZ_TRY(setup, Setup::open(installation,
                                 {target, {.oracles = {"capstone", wrapper}}, {.none = true}}));
  // The cases of text are of no use here, so nobody need print any.
  Observer observer({*setup.target, setup.oracles, {}, false, true}, 0, Scope::everything);
  const Observations& seen = observer.observations();
  const CaseTasks tasks(*setup.target, options);
  std::set<std::string> rows;
  for (size_t task = 0; task < tasks.size(); ++task) {
    std::vector<Case> cases;
    tasks.run(task, observer, [&](Case next) { cases.push_back(std::move(next)); });
    for (size_t first = 0; first < cases.size(); first += Observer::kBatchSize) {
      observer.observe(
          std::span(cases).subspan(first, std::min(Observer::kBatchSize, cases.size() - first)));
      for (size_t i = 0; i < seen.cases.size(); ++i)
        if (seen.ours[i].valid() && is_spoilt(seen.decoded(0, i), seen.decoded(1, i)))
          rows.insert(setup.target->table.rows[seen.ours[i].row].name);
    }
  }
  // The rows next to the chosen ones get a stray case at most.
  std::erase_if(rows, [&](const std::string& name) { return !allows(options.only, name); });
  return rows;
}

}  // namespace

Result<SpoiltRows> spoil_rows(const Installation& installation, const SetupOptions& options,
                              const CheckOptions& cases, std::string_view spoiling, unsigned share,
                              const std::filesystem::path& folder) {
  const std::string wrapper = folder / "spoilt.so";
  ENCFUZZ_TRY(plugin, read_file(installation.programs / "planted/planted-capstone.so"));
  ENCFUZZ_CHECK(write_file(wrapper, plugin));
  ENCFUZZ_CHECK(write_file(wrapper + ".faults", fmt::format("0 0 share {} {}", share, spoiling)));
  setenv("ENCFUZZ_INNER", installation.plugins.c_str(), 1);
  ENCFUZZ_TRY(spoilt, find_spoilt(installation, options.target, cases, wrapper));
  SpoiltRows rows{spoilt.size(), spoilt, spoilt};
  if (spoilt.empty()) return rows;

  SetupOptions planted = options;
  planted.choices.oracles = {"llvm", wrapper};
  ENCFUZZ_TRY(setup, Setup::open(installation, planted));
  ENCFUZZ_TRY(report, run_check(setup, cases));
  for (const Finding& finding : report.findings) {
    if (!finding.is_new_fault()) continue;
    std::vector<std::string> named;
    for (const auto& [series, reach] : finding.reaches)
      named.insert(named.end(), reach.new_opcodes.begin(), reach.new_opcodes.end());
    for (const std::string& name : named.empty() ? finding.opcodes() : named)
      rows.missed_by_check.erase(name);
  }
  ENCFUZZ_TRY(diff, run_diff(installation, {options, "capstone", wrapper, cases}));
  for (const ChangeCause& cause : causes_of(diff.changes))
    for (const std::string& name : cause.opcodes) rows.missed_by_diff.erase(name);
  return rows;
}

}  // namespace encfuzz
