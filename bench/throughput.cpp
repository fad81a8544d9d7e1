// encfuzz-bench-throughput: how much of a run's CPU time is the harness's, as ratios within one
// run.
#include <sys/resource.h>

#include "conformance/check_run.h"
#include "conformance/setup.h"
#include "conformance/sweep_run.h"

namespace encfuzz {
namespace {

// Four million words, spread over the whole space.
constexpr std::string_view kSample = "................ ..1.0.1. 0.110101";

double cpu_seconds(int who) {
  rusage usage{};
  getrusage(who, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         (static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6);
}

struct Cost {
  double total() const { return own + workers; }

  double own;
  double workers;
  double wall;
};

// Workers are counted once they have ended, so the set-up is opened and closed within.
template <typename Work>
Result<Cost> cost_of(const char* target, size_t jobs, bool in_process, const Work& work) {
  const double workers = cpu_seconds(RUSAGE_CHILDREN);
  Cost cost{};
  {
    ENCFUZZ_TRY(setup,
                Setup::open(Installation::beside_program(), {.target = target}, jobs, in_process));
    const double own = cpu_seconds(RUSAGE_SELF);
    const auto start = std::chrono::steady_clock::now();
    ENCFUZZ_CHECK(work(setup));
    cost.own = cpu_seconds(RUSAGE_SELF) - own;
    cost.wall = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  cost.workers = cpu_seconds(RUSAGE_CHILDREN) - workers;
  return cost;
}

Result<> decode_and_print(Setup& setup, const WordSet& words) {
  for (const auto& oracle : setup.panel.oracles[0]) {
    const std::span<Item> items = oracle->lane(0).first(16);  // Few enough to stay in the cache.
    for (uint64_t first = 0; first < words.size(); first += items.size()) {
      for (size_t i = 0; i < items.size(); ++i)
        ask_decode(items[i], bytes_of_word(words.at(first + i), setup.target->table.units),
                   ENCFUZZ_WANT_TEXT);
      oracle->run(ENCFUZZ_DECODE, items);
    }
  }
  return {};
}

Result<> measure_sweep() {
  ENCFUZZ_TRY(words, WordSet::of_pattern(kSample));
  const auto run_sweep = [&](Setup& setup) {
    Progress progress(*setup.target);
    return sweep(*setup.target, setup.panel, {.words = words}, 0, progress,
                 [](uint64_t, uint64_t) { return Result<>{}; });
  };
  ENCFUZZ_TRY(bare, cost_of("aarch64", 1, true,
                            [&](Setup& setup) { return decode_and_print(setup, words); }));
  ENCFUZZ_TRY(one, cost_of("aarch64", 1, false, run_sweep));
  ENCFUZZ_TRY(two, cost_of("aarch64", 2, false, run_sweep));
  const double millions = static_cast<double>(words.size()) / 1e6;
  fmt::print(
      "sweep aarch64: {:.2f} of a bare loop ({:.2f} against {:.2f} million words a CPU second)\n",
      bare.total() / one.total(), millions / one.total(), millions / bare.total());
  fmt::print("sweep aarch64: 2 jobs are {:.2f} times as fast as 1\n", one.wall / two.wall);
  return {};
}

Result<> measure_check(const char* target) {
  ENCFUZZ_TRY(cost, cost_of(target, 2, false, [](Setup& setup) {
                return run_check(*setup.target, setup.panel, setup.baseline, {});
              }));
  fmt::print("check {}: {:.0f}% of {:.0f} CPU seconds in the oracles' workers, crashes included\n",
             target, 100 * cost.workers / cost.total(), cost.total());
  return {};
}

Result<> measure() {
  ENCFUZZ_CHECK(measure_sweep());
  std::fflush(stdout);
  for (const char* target : {"aarch64", "gfx1010"}) ENCFUZZ_CHECK(measure_check(target));
  return {};
}

}  // namespace
}  // namespace encfuzz

int main() {
  const auto measured = encfuzz::measure();
  if (!measured) fmt::print(stderr, "{}\n", measured.error().message);
  return measured ? 0 : 3;
}
