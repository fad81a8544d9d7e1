// encfuzz replay
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/results.h"
#include "cli/status_line.h"
#include "conformance/report/wording.h"
#include "conformance/run/replay_run.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kSkipsOnScreen = 4;

void print_coverage(const Replay& replay, std::span<const VectorFile> files) {
  const size_t skipped =
      std::ranges::count_if(files, [](const VectorFile& file) { return !file.skipped.empty(); });
  fmt::print("Files: {} replayed, {} skipped. Vectors: {}\n", files.size() - skipped, skipped,
             replay.total.vectors);
  size_t shown = 0;
  for (const VectorFile& file : files)
    if (!file.skipped.empty() && shown++ < kSkipsOnScreen)
      fmt::print("  skipped {}: {}\n", printable(file.path.filename().string(), 50),
                 printable(file.skipped, 100));
  if (skipped > kSkipsOnScreen) fmt::print("  and {} more\n", skipped - kSkipsOnScreen);
  for (size_t i = 0; i < replay.total.by_oracle.size(); ++i)
    if (replay.report.participants.oracles[i].product != kQemu)
      fmt::print("  {} decodes {}, and the table {} of those\n",
                 replay.report.participants.oracles[i].label, replay.total.by_oracle[i],
                 replay.total.by_both[i]);
  const std::vector<std::string>& untouched = replay.report.counts.not_exercised;
  fmt::print("{}\n", printable(fmt::format("  {} instructions are never touched: {}",
                                           untouched.size(), fmt::join(untouched, " ")),
                               120));
}

}  // namespace

Result<Outcome> replay_command(const Installation& installation, const ReplayArguments& arguments) {
  ENCFUZZ_TRY(setup, Setup::open(installation, arguments.setup_for(arguments.target)));
  ENCFUZZ_TRY(files, read_vector_files(arguments.files, setup.target->profile));
  ENCFUZZ_CHECK(prepare_output(arguments.out, {&arguments.target, 1}));
  const auto run_with_status = [&] {
    StatusLine status;
    return run_replay(setup, files, [&](size_t done, size_t total) {
      status.show(fmt::format("replaying: {} of {} files", done, total));
    });
  };
  ENCFUZZ_TRY(replay, run_with_status());
  replay.report.seeds = {arguments.seed};
  word_report(setup, replay.report);
  ENCFUZZ_TRY(outcome, record(arguments.out, replay.report, kFindingsOnScreen,
                              {{"replay", to_json(replay, files)}}));
  print_coverage(replay, files);
  ENCFUZZ_CHECK(publish(installation, arguments.out, {arguments.target}));
  return outcome;
}

}  // namespace encfuzz
