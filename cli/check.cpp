// encfuzz check
#include "cli/results.h"
#include "cli/status_line.h"
#include "conformance/specification/specification_run.h"

namespace encfuzz {
namespace {

Result<Outcome> check_target(const Installation& installation, const std::string& name,
                             const CheckArguments& arguments, size_t limit) {
  ENCFUZZ_TRY(shard, Shard::parse(arguments.shard));
  ENCFUZZ_TRY(setup, Setup::open(installation, arguments.setup_for(name), arguments.jobs));
  ENCFUZZ_CHECK(prepare_output(arguments.out, name));
  std::optional<StatusLine> status(std::in_place);
  const auto show = [&](size_t done, size_t total) {
    status->show(fmt::format("checking {}: {}%", name, done * 100 / total));
  };
  const RunPlan plan{arguments.setup_for(name),
                     {arguments.seed, arguments.samples, arguments.only, show, shard},
                     std::nullopt};
  if (setup.panel.only_specifications) {
    if (shard.count > 1) return bad_input("a specification is checked whole; leave out --shard");
    ENCFUZZ_TRY(report, run_specification(*setup.target, setup.panel, setup.baseline, plan.check));
    status.reset();
    return record(arguments.out, report, limit);
  }
  ENCFUZZ_TRY(progress, check_shard(*setup.target, setup.panel, plan.check));
  status.reset();
  return finish_and_record(arguments.out, plan, setup, std::move(progress), limit);
}

}  // namespace

Result<Outcome> check_command(const Installation& installation, const CheckArguments& arguments) {
  const bool unlisted = !arguments.unlisted.triple.empty();
  if (arguments.all ? !arguments.targets.empty() : arguments.targets.empty() && !unlisted)
    return bad_input("name the targets to check, or give --all; `encfuzz targets` lists them");
  auto names = arguments.all ? list_targets(installation.data) : arguments.targets;
  if (unlisted) {
    StatusLine status;
    ENCFUZZ_TRY(name, prepare_unlisted(installation, arguments.unlisted,
                                       arguments.oracles.empty() ? "llvm" : arguments.oracles[0],
                                       arguments.jobs, [&](std::string_view stage) {
                                         status.show(fmt::format("lifting: {}", stage));
                                       }));
    names.push_back(name);
  }
  if (names.empty()) return bad_setup("{}: holds no targets", installation.data.string());
  for (const std::string& name : names) ENCFUZZ_CHECK(installation.profile(name));

  Outcome worst = Outcome::clean;
  for (const std::string& name : names) {
    ENCFUZZ_TRY(outcome, check_target(installation, name, arguments,
                                      std::max<size_t>(kFindingsOnScreen / names.size(), 1)));
    worst = std::max(worst, outcome);
  }
  ENCFUZZ_CHECK(publish(arguments.out, names));
  return worst;
}

}  // namespace encfuzz
