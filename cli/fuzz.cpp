// encfuzz fuzz
#include "cli/commands.h"
#include "cli/status_line.h"
#include "conformance/report_json.h"
#include "conformance/summary.h"
#include "fuzzers/campaign.h"

namespace encfuzz {

Result<Outcome> fuzz_command(const Installation& installation, const FuzzArguments& arguments) {
  const std::filesystem::path out = arguments.out / arguments.target;
  const auto run_with_status = [&] {
    StatusLine status;
    return run_campaign(installation,
                        {arguments.setup_for(arguments.target),
                         out,
                         arguments.corpus.empty() ? out / "corpus" : arguments.corpus,
                         std::chrono::seconds(arguments.time),
                         arguments.seed,
                         arguments.jobs,
                         [&](std::string_view text) {
                           status.show(fmt::format("fuzzing {}: {}", arguments.target, text));
                         },
                         {arguments.seed_files.begin(), arguments.seed_files.end()}});
  };
  ENCFUZZ_TRY(report, run_with_status());
  ENCFUZZ_CHECK(write_report(arguments.out, report));
  fmt::print("{}Report: {}\n", format_summary(report, kFindingsOnScreen),
             report_path(arguments.out, report.target).string());
  if (report.count_faults(false) == 0) return Outcome::clean;
  fmt::print("Inputs for `encfuzz repro`: {}\n", (out / "faults").string());
  return Outcome::faults;
}

}  // namespace encfuzz
