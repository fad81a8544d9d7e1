// encfuzz sweep
#include "cli/results.h"
#include "cli/status_line.h"
#include "conformance/report/finding_json.h"
#include "tables/io/file.h"

namespace encfuzz {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kBetweenCheckpoints{2};

Result<Tally> sweep_with_checkpoints(const RunPlan& plan, Setup& setup, const ShardFile& file,
                                     const std::filesystem::path& checkpoint) {
  std::pair<Tally, uint64_t> state;
  auto& [tally, resumed] = state;
  if (path_exists(checkpoint)) {
    const auto damaged = [](const Error& cause) {
      return bad_input("{}; remove it to begin again", cause.message);
    };
    const Result<bool> current = file.has_same_builds(checkpoint);
    if (!current) return damaged(current.error());
    if (*current) {
      auto stored = file.read(checkpoint, setup);
      if (!stored) return damaged(stored.error());
      state = std::move(*stored);
      fmt::print(stderr, "resuming after {} words, from {}\n", tally.cases, checkpoint.string());
    } else {
      fmt::print(stderr, "beginning again: {} is of another build\n", checkpoint.string());
    }
  }

  StatusLine status;
  const Clock::time_point start = Clock::now();
  Clock::time_point next_checkpoint = start;
  ENCFUZZ_CHECK(sweep(setup, *plan.sweep, tally_codec(), resumed, tally,
                      [&](uint64_t done, uint64_t total) -> Result<> {
                        const auto spent =
                            std::chrono::duration<double>(Clock::now() - start).count();
                        const auto left =
                            static_cast<uint64_t>(spent * static_cast<double>(total - done) /
                                                  static_cast<double>(done - resumed));
                        status.show(fmt::format("sweeping {}: {}%, {} words, {}:{:02}:{:02} left",
                                                plan.setup.target, done * 100 / total, tally.cases,
                                                left / 3600, left / 60 % 60, left % 60));
                        if (Clock::now() < next_checkpoint) return {};
                        next_checkpoint = Clock::now() + kBetweenCheckpoints;
                        return file.write(checkpoint, tally, done);
                      }));
  return std::move(tally);
}

}  // namespace

Result<Outcome> sweep_command(const Installation& installation, const SweepArguments& arguments) {
  ENCFUZZ_TRY(shard, Shard::parse(arguments.shard));
  ENCFUZZ_TRY(words, arguments.pattern.empty() ? WordSet::of_range(arguments.range)
                                               : WordSet::of_pattern(arguments.pattern));
  if (arguments.random > 0) words = WordSet::of_random(arguments.random);
  const RunPlan plan{arguments.setup_for(arguments.target),
                     {.seed = arguments.seed},
                     SweepOptions{words, scope_of(arguments.all_checks, arguments.lengths_only),
                                  shard, arguments.seed}};
  ENCFUZZ_TRY(setup, Setup::open(installation, plan.setup));
  ENCFUZZ_CHECK(prepare_output(arguments.out, {&arguments.target, 1}));
  ENCFUZZ_TRY(shard_file, start_shard(arguments.out, plan, setup));
  ENCFUZZ_TRY(file, shard_file ? *shard_file : ShardFile::of(plan, setup));
  const std::filesystem::path checkpoint =
      arguments.out / arguments.target / file.checkpoint_name();
  ENCFUZZ_TRY(tally, sweep_with_checkpoints(plan, setup, file, checkpoint));
  const Result<Report> report =
      finish_shard(arguments.out, plan, shard_file, setup, std::move(tally));
  const Result<Outcome> outcome =
      report ? record(arguments.out, *report) : std::unexpected(report.error());
  // It is worth keeping only where the same command may yet succeed.
  if (std::error_code error; outcome || outcome.error().cause != Error::Cause::setup)
    std::filesystem::remove(checkpoint, error);
  ENCFUZZ_CHECK(outcome);
  ENCFUZZ_CHECK(publish(installation, arguments.out, {arguments.target}));
  return outcome;
}

}  // namespace encfuzz
