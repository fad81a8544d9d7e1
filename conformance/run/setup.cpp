#include "conformance/run/setup.h"

#include <future>

#include "conformance/observe/specification.h"
#include "conformance/triage/triage.h"
#include "tables/import/import.h"

namespace encfuzz {
namespace {

// `subject` is the table of the run, if that is a specification.
Result<> open_witnesses(const Target* subject, Setup& setup) {
  const Target& target = *setup.target;
  ENCFUZZ_TRY(settings, read_specification_settings(target.profile));
  const auto add = [&](const std::filesystem::path& path, Table table) -> Result<> {
    if (table.rows.empty())
      return bad_input("{}: the table has no rows, so there is nothing to compare", path.string());
    ENCFUZZ_TRY(witness, Specification::open(path, std::move(table), target, settings));
    setup.participants.witnesses.push_back({witness->name, witness->table.origin});
    setup.witnesses.push_back(std::move(witness));
    return {};
  };
  if (subject != nullptr) ENCFUZZ_CHECK(add(setup.choices.table, subject->table));
  std::vector<std::filesystem::path> paths;
  if (setup.choices.table.empty()) paths = settings.witnesses;
  paths.insert(paths.end(), setup.choices.witnesses.begin(), setup.choices.witnesses.end());
  for (const std::filesystem::path& path : paths) {
    ENCFUZZ_TRY(table, import_table_for(path, target.profile));
    ENCFUZZ_CHECK(add(path, std::move(table)));
  }
  return {};
}

}  // namespace

Result<Setup> Setup::open(const Installation& installation, const SetupOptions& options,
                          std::unique_ptr<const Target> loaded) {
  ENCFUZZ_TRY(profile, installation.profile(options.target));
  // Reading a table and reading an oracle's description are each half of the time to start.
  auto loading = std::async(std::launch::async, [&]() -> Result<std::unique_ptr<const Target>> {
    if (loaded) return std::move(loaded);
    return Target::load(installation, options.target, options.choices.table);
  });
  auto opening = OpenOracles::open(
      installation, profile,
      {options.choices.oracles, options.jobs, options.in_process, options.may_lack_target});
  ENCFUZZ_TRY(target, loading.get());
  ENCFUZZ_TRY(opened, std::move(opening));
  ENCFUZZ_TRY(rules, read_rules(profile));

  // A specification has no descriptors or opcodes for rules to go by, so the own table stays.
  std::unique_ptr<const Target> subject;
  if (!options.choices.table.empty() && is_specification(target->table)) {
    ENCFUZZ_TRY(own, Target::load(installation, options.target));
    subject = std::exchange(target, std::move(own));
  }
  Setup setup{.target = std::move(target),
              .only_witnesses = subject != nullptr,
              .rules = std::move(rules),
              .choices = options.choices};
  setup.oracles = Oracles::of(std::move(opened), *setup.target);
  setup.choices.oracles = setup.oracles.names;
  setup.participants = {.oracles = {setup.oracles.facts.begin(), setup.oracles.facts.end()},
                        .reference = static_cast<uint32_t>(setup.oracles.reference),
                        .table = setup.target->table_name};
  ENCFUZZ_CHECK(open_witnesses(subject.get(), setup));
  ENCFUZZ_TRY(baseline, Baseline::load(installation, setup.sources(), grouping_of(setup.rules),
                                       options.baseline));
  setup.baseline = std::move(baseline);
  return setup;
}

}  // namespace encfuzz
