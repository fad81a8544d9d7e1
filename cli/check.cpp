// encfuzz check
#include "cli/globs.h"
#include "cli/results.h"
#include "cli/status_line.h"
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

Result<Report> check_target(const Installation& installation, const std::string& name,
                            const CheckArguments& arguments, const Globs& only, bool several) {
  ENCFUZZ_TRY(shard, Shard::parse(arguments.shard));
  SetupOptions options = arguments.setup_for(name);
  options.may_lack_target = several;
  ENCFUZZ_TRY(setup, Setup::open(installation, options));
  ENCFUZZ_CHECK(prepare_output(arguments.out, {&name, 1}));
  StatusLine status;
  const auto show = [&](size_t done, size_t total) {
    status.show(fmt::format("checking {}: {}%", name, done * 100 / total));
  };
  const RunPlan plan{options, {arguments.seed, arguments.samples, only, show, shard}, std::nullopt};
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

  if (names.size() > 1) ENCFUZZ_CHECK(require_oracles(installation, names, arguments));
  ENCFUZZ_TRY(shares, share_globs(installation, names, arguments));
  if (names.size() > 1) ENCFUZZ_CHECK(prepare_output(arguments.out, names));
  Outcome worst = Outcome::clean;
  const bool several = names.size() > 1;
  std::vector<Report> reports;
  for (const std::string& name : names) {
    ENCFUZZ_TRY(report, check_target(installation, name, arguments, shares[name], several));
    ENCFUZZ_TRY(outcome, record(arguments.out, report, several ? 0 : kFindingsOnScreen));
    worst = std::max(worst, outcome);
    if (several) reports.push_back(std::move(report));
  }
  std::fputs(format_causes(reports, kFindingsOnScreen).c_str(), stdout);
  ENCFUZZ_CHECK(publish(installation, arguments.out, names));
  return worst;
}

}  // namespace encfuzz
