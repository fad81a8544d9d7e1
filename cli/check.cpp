// encfuzz check
#include "cli/commands.h"
#include "cli/status_line.h"
#include "conformance/check_run.h"
#include "conformance/report_json.h"
#include "conformance/specification/specification_run.h"
#include "conformance/summary.h"
#include "tables/file.h"

namespace encfuzz {
namespace {

Result<RunReport> check_target(const Installation& installation, const std::string& name,
                               const CheckArguments& arguments) {
  ENCFUZZ_TRY(setup, Setup::open(installation, arguments.setup_for(name), arguments.jobs));
  // Better to learn now than after the run that there is nowhere to write.
  ENCFUZZ_CHECK(make_folder(arguments.out / name));
  StatusLine status;
  const auto show = [&](size_t done, size_t total) {
    status.show(fmt::format("checking {}: {}%", name, done * 100 / total));
  };
  const auto run = setup.panel.only_specifications ? run_specification : run_check;
  return run(*setup.target, setup.panel, std::move(setup.baseline),
             {arguments.seed, arguments.samples, arguments.only, show});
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

  Outcome outcome = Outcome::clean;
  for (const std::string& name : names) {
    ENCFUZZ_TRY(report, check_target(installation, name, arguments));
    ENCFUZZ_CHECK(write_report(arguments.out, report));
    fmt::print("{}", format_summary(report, std::max<size_t>(kFindingsOnScreen / names.size(), 1)));
    std::fflush(stdout);
    if (report.count_faults(false) > 0) outcome = Outcome::faults;
  }
  fmt::print("Report: {}\n",
             report_path(arguments.out, names.size() == 1 ? names[0] : "<target>").string());
  return outcome;
}

}  // namespace encfuzz
