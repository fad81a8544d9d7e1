// encfuzz fuzz
#include "cli/results.h"
#include "cli/status_line.h"
#include "fuzzers/campaign.h"
#include "fuzzers/children.h"

namespace encfuzz {

Result<Outcome> fuzz_command(const Installation& installation, const FuzzArguments& arguments) {
  hold_stop_signals();
  ENCFUZZ_CHECK(installation.profile(arguments.target));
  ENCFUZZ_CHECK(prepare_output(arguments.out, {&arguments.target, 1}));
  const std::filesystem::path out = arguments.out / arguments.target;
  std::string coverage;
  const auto run_with_status = [&] {
    StatusLine status;
    return run_campaign(
        installation, {arguments.setup_for(arguments.target),
                       out,
                       arguments.corpus.empty() ? out / "corpus" : arguments.corpus,
                       std::chrono::seconds(arguments.time),
                       arguments.seed,
                       arguments.jobs,
                       [&](std::string_view text) {
                         status.show(fmt::format("fuzzing {}: {}", arguments.target, text));
                       },
                       {arguments.seed_files.begin(), arguments.seed_files.end()},
                       [&](std::string_view oracle, size_t reached, size_t all) {
                         coverage +=
                             fmt::format("Coverage of {}: {} of {} edges\n", oracle, reached, all);
                       }});
  };
  ENCFUZZ_TRY(report, run_with_status());
  ENCFUZZ_TRY(outcome, record(arguments.out, report, kFindingsOnScreen, Json::object(), true));
  fmt::print("{}", coverage);
  if (outcome == Outcome::faults)
    fmt::print("Inputs for `encfuzz repro`: {}\n", (out / "faults").string());
  ENCFUZZ_CHECK(publish(installation, arguments.out, {report.target}));
  return outcome;
}

}  // namespace encfuzz
