#include "conformance/runs/setup.h"

#include <future>
#include <utility>

#include "conformance/specification/specification.h"
#include "tables/import/import.h"

namespace encfuzz {
namespace {

// `subject` is the table of the run, if that is a specification.
Result<> seat_specifications(const Target& target, const Target* subject,
                             const SetupOptions& options, Panel& panel) {
  ENCFUZZ_TRY(settings, read_specification_settings(target.profile));
  const auto seat = [&](const std::filesystem::path& path, Table table) -> Result<> {
    if (table.rows.empty())
      return bad_input("{}: the table has no rows, so there is nothing to compare", path.string());
    ENCFUZZ_TRY(specification, Specification::open(path, std::move(table), target, settings));
    panel.specifications.push_back(std::move(specification));
    return {};
  };
  panel.only_specifications = subject != nullptr;
  if (subject != nullptr) ENCFUZZ_CHECK(seat(options.table, subject->table));
  std::vector<std::filesystem::path> paths;
  if (options.table.empty()) paths = settings.witnesses;
  paths.insert(paths.end(), options.witnesses.begin(), options.witnesses.end());
  for (const std::filesystem::path& path : paths) {
    ENCFUZZ_TRY(table, import_table_for(path, target.profile));
    ENCFUZZ_CHECK(seat(path, std::move(table)));
  }
  return {};
}

}  // namespace

Result<Setup> Setup::open(const Installation& installation, const SetupOptions& options,
                          size_t jobs, bool in_process) {
  ENCFUZZ_TRY(profile, installation.profile(options.target));
  // Reading a table and reading an oracle's description are each half of the time to start.
  auto loading = std::async(std::launch::async, [&] {
    return Target::load(installation, options.target, options.table);
  });
  auto opened = Seats::open(installation, profile,
                            {options.oracles, jobs, in_process, options.may_lack_target});
  ENCFUZZ_TRY(target, loading.get());
  ENCFUZZ_TRY(seats, std::move(opened));
  // A specification has no descriptors or opcodes for rules to go by, so the own table stays.
  std::unique_ptr<const Target> subject;
  if (!options.table.empty() && is_specification(target->table)) {
    ENCFUZZ_TRY(own, Target::load(installation, options.target));
    subject = std::exchange(target, std::move(own));
  }
  Panel panel = Panel::of(std::move(seats), *target);
  panel.choices.witnesses = options.witnesses;
  panel.choices.table = options.table;
  ENCFUZZ_CHECK(seat_specifications(*target, subject.get(), options, panel));
  ENCFUZZ_TRY(baseline, Baseline::load(installation, *target, panel, options.baseline));
  return Setup{std::move(target), std::move(panel), std::move(baseline)};
}

}  // namespace encfuzz
