// encfuzz check
#include "cli/results.h"
#include "cli/status_line.h"
#include "cli/target_plan.h"
#include "conformance/report/summary.h"
#include "conformance/report/wording.h"
#include "conformance/run/specification_run.h"

namespace encfuzz {
namespace {

// With several targets, each oracle need only know one of them.
Result<> require_oracles(const Installation& installation, const std::vector<std::string>& names,
                         const CheckArguments& arguments) {
  for (const std::string& oracle : arguments.oracles) {
    Result<std::unique_ptr<Oracle>> opened;
    for (const std::string& name : names) {
      ENCFUZZ_TRY(profile, installation.profile(name));
      const Result<PluginConfig> config = installation.configure(oracle, profile);
      opened =
          config ? open_isolated(*config, installation.isolation) : std::unexpected(config.error());
      if (opened || opened.error().cause != Error::Cause::unknown_target) break;
    }
    if (!opened) return std::unexpected(opened.error());
  }
  return {};
}

Result<Report> check_target(const Installation& installation, const PlannedTarget& target,
                            const CheckArguments& arguments, bool several) {
  const std::string& name = target.name;
  ENCFUZZ_TRY(shard, Shard::parse(arguments.shard));
  SetupOptions options = arguments.setup_for(name);
  options.choices.oracles = target.oracles;
  if (!arguments.unlisted.triple.empty()) options.choices.features.clear();
  options.may_lack_target = several || target.is_implied;
  StatusLine status;
  options.on_lift = [&](std::string_view stage) {
    status.show(fmt::format("adding to {}: {}", name, stage));
  };
  ENCFUZZ_TRY(setup, Setup::open(installation, options));
  ENCFUZZ_CHECK(prepare_output(arguments.out, {&name, 1}));
  const auto show = [&](size_t done, size_t total) {
    status.show(fmt::format("checking {}: {}%", name, done * 100 / total));
  };
  const RunPlan plan{
      options, {arguments.seed, arguments.samples, target.only, show, shard}, std::nullopt};
  if (setup.only_witnesses) {
    if (shard.count > 1) return bad_input("a specification is checked whole; leave out --shard");
    ENCFUZZ_TRY(report, run_specification(setup, plan.check));
    word_report(setup, report);
    return std::move(report);
  }
  ENCFUZZ_TRY(file, start_shard(arguments.out, plan, setup));
  ENCFUZZ_TRY(tally, check_shard(setup, plan.check));
  return finish_shard(arguments.out, plan, file, setup, std::move(tally));
}

}  // namespace

Result<Outcome> check_command(const Installation& installation, const CheckArguments& arguments) {
  const bool unlisted = !arguments.unlisted.triple.empty();
  if (arguments.all ? !arguments.targets.empty() : arguments.targets.empty() && !unlisted)
    return bad_input("name the targets to check, or give --all; `encfuzz targets` lists them");
  ENCFUZZ_TRY(names, chosen_targets(installation, arguments));
  if (unlisted) {
    StatusLine status;
    ENCFUZZ_TRY(
        name,
        prepare_unlisted(
            installation, {arguments.unlisted.triple, arguments.unlisted.cpu, arguments.features},
            arguments.oracles.empty() ? "llvm" : arguments.oracles[0], arguments.jobs,
            [&](std::string_view stage) { status.show(fmt::format("lifting: {}", stage)); }));
    names.push_back(name);
  }
  for (const std::string& name : names) ENCFUZZ_CHECK(installation.profile(name));

  const bool several = names.size() > 1;
  if (several) ENCFUZZ_CHECK(require_oracles(installation, names, arguments));
  std::vector<std::string> tested;
  if (!arguments.since.empty() && !arguments.oracles.empty())
    tested = {arguments.since, arguments.oracles.back()};
  ENCFUZZ_TRY(plan, plan_targets(installation, names, arguments, tested));
  if (several) ENCFUZZ_CHECK(prepare_output(arguments.out, names_in(plan)));
  Outcome worst = Outcome::clean;
  std::vector<Report> reports;
  for (const PlannedTarget& target : plan) {
    ENCFUZZ_TRY(report, check_target(installation, target, arguments, several));
    const bool is_brief =
        several || (target.is_implied && plan.size() > 1 && report.count_faults(false) == 0);
    ENCFUZZ_TRY(outcome, record(arguments.out, report, is_brief ? 0 : kFindingsOnScreen));
    worst = std::max(worst, outcome);
    if (several) reports.push_back(std::move(report));
  }
  std::fputs(format_causes(reports, kFindingsOnScreen).c_str(), stdout);
  ENCFUZZ_CHECK(publish(installation, arguments.out, names_in(plan)));
  return worst;
}

}  // namespace encfuzz
