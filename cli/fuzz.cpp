// encfuzz fuzz
#include "cli/results.h"
#include "cli/status_line.h"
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
  ENCFUZZ_CHECK(record(arguments.out, report));
  if (report.count_faults(false) > 0)
    fmt::print("Inputs for `encfuzz repro`: {}\n", (out / "faults").string());
  return publish(arguments.out, {report.target});
}

}  // namespace encfuzz
