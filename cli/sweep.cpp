// encfuzz sweep
#include "cli/results.h"
#include "cli/status_line.h"

namespace encfuzz {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kBetweenCheckpoints{2};

Result<Progress> sweep_with_checkpoints(const RunPlan& plan, Setup& setup, const ShardFile& file,
                                        const std::filesystem::path& checkpoint) {
  std::pair<Progress, uint64_t> state{Progress(*setup.target), 0};
  auto& [progress, resumed] = state;
  if (std::error_code error; std::filesystem::exists(checkpoint, error)) {
    const auto damaged = [](const Error& cause) {
      return bad_input("{}; remove it to begin again", cause.message);
    };
    const Result<bool> current = file.has_same_builds(checkpoint);
    if (!current) return damaged(current.error());
    if (*current) {
      auto stored = file.read(checkpoint, *setup.target);
      if (!stored) return damaged(stored.error());
      state = std::move(*stored);
      fmt::print(stderr, "resuming after {} words, from {}\n", progress.cases, checkpoint.string());
    } else {
      fmt::print(stderr, "beginning again: {} is of another build\n", checkpoint.string());
    }
  }

  StatusLine status;
  const Clock::time_point start = Clock::now();
  Clock::time_point next_checkpoint = start;
  ENCFUZZ_CHECK(
      sweep(*setup.target, setup.panel, *plan.sweep, resumed, progress,
            [&](uint64_t done, uint64_t total) -> Result<> {
              const auto spent = std::chrono::duration<double>(Clock::now() - start).count();
              const auto left = static_cast<uint64_t>(spent * static_cast<double>(total - done) /
                                                      static_cast<double>(done - resumed));
              status.show(fmt::format("sweeping {}: {}%, {} words, {}:{:02}:{:02} left",
                                      plan.setup.target, done * 100 / total, progress.cases,
                                      left / 3600, left / 60 % 60, left % 60));
              if (Clock::now() < next_checkpoint) return {};
              next_checkpoint = Clock::now() + kBetweenCheckpoints;
              return file.write(checkpoint, progress, done);
            }));
  return std::move(progress);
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
  ENCFUZZ_TRY(setup, Setup::open(installation, plan.setup, arguments.jobs));
  ENCFUZZ_CHECK(prepare_run(arguments.out, arguments.target));
  ENCFUZZ_TRY(shard_file, start_shard(arguments.out, plan, setup));
  ENCFUZZ_TRY(file, shard_file ? *shard_file : ShardFile::of(plan, setup));
  const std::filesystem::path checkpoint =
      arguments.out / arguments.target / file.checkpoint_name();
  ENCFUZZ_TRY(progress, sweep_with_checkpoints(plan, setup, file, checkpoint));
  const auto outcome =
      finish_and_record(arguments.out, plan, shard_file, setup, std::move(progress));
  // It is worth keeping only where the same command may yet succeed.
  if (std::error_code error; outcome || outcome.error().cause != Error::Cause::setup)
    std::filesystem::remove(checkpoint, error);
  ENCFUZZ_CHECK(outcome);
  ENCFUZZ_CHECK(publish(installation, arguments.out, {arguments.target}));
  return outcome;
}

}  // namespace encfuzz
