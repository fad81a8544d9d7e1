// encfuzz-bench-throughput [MEASURE...]: how much the harness adds to the oracles' own time. Each
// ratio has both sides measured in this run; docs/figures.md has the method.
#include <fmt/ranges.h>

#include <ranges>

#include "bench/commands.h"
#include "bench/cost.h"
#include "conformance/report/finding_json.h"
#include "conformance/run/check_run.h"
#include "conformance/run/setup.h"
#include "conformance/run/sweep_run.h"
#include "oracle/command.h"
#include "oracle/llvm/bare_decoder.h"

namespace encfuzz {
namespace {

constexpr size_t kTurns = 4;  // The sides take turns, so that a busy machine slows both alike.
constexpr size_t kCrashes = 400;

Result<Setup> open_setup(const char* target, size_t jobs, const Choices& choices = {}) {
  return Setup::open(Installation::beside_program(),
                     {.target = target, .choices = choices, .jobs = jobs});
}

// Workers are counted once they have ended, so their start is measured alone and taken off.
Result<Cost> cost_with_workers(const char* target, size_t jobs,
                               const std::function<Result<Cost>(Setup&)>& work) {
  Cost inside;
  const auto open_only = [&]() -> Result<> {
    ENCFUZZ_CHECK(open_setup(target, jobs));
    return {};
  };
  const auto open_and_work = [&]() -> Result<> {
    ENCFUZZ_TRY(setup, open_setup(target, jobs));
    ENCFUZZ_TRY(cost, work(setup));
    inside = cost;
    return {};
  };
  ENCFUZZ_TRY(idle, cost_of(open_only));
  ENCFUZZ_TRY(busy, cost_of(open_and_work));
  inside.workers_user = busy.workers_user - idle.workers_user;
  inside.workers_system = busy.workers_system - idle.workers_system;
  return inside;
}

// LLVM's getInstruction and printInst, and cs_disasm_iter through its plugin, in this process.
class BareLoop {
 public:
  static Result<BareLoop> open(const Target& target) {
    const Installation installation = Installation::beside_program();
    ENCFUZZ_TRY(config, installation.configure("capstone", target.profile));
    ENCFUZZ_TRY(capstone, Plugin::open(config));
    const std::vector<const char*> options = option_pointers(config);
    return BareLoop(open_bare_decoder({config.target.c_str(), options.data()}, true),
                    std::move(capstone));
  }

  void run(std::span<const Word> inputs, unsigned size) const {
    llvm_({inputs[0].bytes(), inputs.size_bytes()}, sizeof(Word), size);
    Item item{};
    item.size = size;
    for (const Word& input : inputs) {
      std::memcpy(item.bytes, input.bytes(), sizeof input);
      capstone_.run(ENCFUZZ_DECODE, {&item, 1});
    }
  }

 private:
  BareLoop(BareDecoder llvm, Plugin capstone)
      : llvm_(std::move(llvm)), capstone_(std::move(capstone)) {}

  BareDecoder llvm_;
  Plugin capstone_;
};

Result<> run_sweep(Setup& setup, const SweepOptions& options) {
  Tally tally;
  return sweep(setup, options, tally_codec(), 0, tally,
               [](uint64_t, uint64_t) { return Result<>{}; });
}

std::vector<Word> inputs_of(const Target& target, const SweepOptions& options) {
  std::vector<Word> inputs(options.words.size());
  Case each;
  for (size_t i = 0; i < inputs.size(); ++i) {
    fill_cases(target, options, i, {&each, 1});
    inputs[i] = each.input.bytes.word;
  }
  return inputs;
}

// A sweep's processes end with it, so their time is all counted, their start included.
Result<> compare_with_bare_loop(const char* name, const SweepOptions& whole) {
  ENCFUZZ_TRY(setup, open_setup(name, 1, {.oracles = {"llvm", "capstone"}}));
  Cost bare;
  Cost ours;
  const uint64_t share = whole.words.size() / kTurns;
  for (size_t turn = 0; turn < kTurns; ++turn) {
    SweepOptions part = whole;
    part.seed = turn;
    part.words.first = turn * share;
    part.words.last = part.words.first + share - 1;
    // The sweep goes first, since the bare loop would not survive a crash.
    ENCFUZZ_TRY(sweeping, cost_of([&] { return run_sweep(setup, part); }));
    if (setup.oracles.crashes() > 0) return bad_setup("an oracle crashes on these inputs");
    ENCFUZZ_TRY(loop, BareLoop::open(*setup.target));
    const std::vector<Word> inputs = inputs_of(*setup.target, part);
    ENCFUZZ_TRY(looping, cost_of([&] {
                  loop.run(inputs, setup.target->max_length);
                  return Result<>{};
                }));
    ours += sweeping;
    bare += looping;
  }
  const double millions = static_cast<double>(whole.words.size()) / 1e6;
  fmt::print(
      "sweep {}{}: {:.2f} of a bare loop ({:.2f} against {:.2f} million inputs a CPU second)\n",
      name, whole.words.random ? " --random --lengths-only" : "", bare.cpu() / ours.cpu(),
      millions / ours.cpu(), millions / bare.cpu());
  return {};
}

Result<> measure_sweep() {
  // Sixteen million words, spread over the whole space, with the lowest bits varying as they do in
  // a whole sweep.
  ENCFUZZ_TRY(words, WordSet::of_pattern("............0.1.01..0.1.0..1...."));
  ENCFUZZ_CHECK(compare_with_bare_loop("aarch64", {.words = words}));
  ENCFUZZ_CHECK(compare_with_bare_loop(
      "x86-64", {.words = WordSet::of_random(1 << 23), .scope = Scope::lengths}));
  std::array<double, 2> wall{};
  for (const size_t jobs : {1, 2}) {
    ENCFUZZ_TRY(setup, open_setup("aarch64", jobs));
    ENCFUZZ_TRY(cost, cost_of([&] { return run_sweep(setup, {.words = words}); }));
    wall[jobs - 1] = cost.wall;
  }
  fmt::print("sweep aarch64: 2 jobs are {:.2f} times as fast as 1\n", wall[0] / wall[1]);
  return {};
}

// Of one crash and the new worker, which then touches the code that the old one had.
Result<double> cost_of_a_crash(const char* target, const Input& input) {
  ENCFUZZ_TRY(cost, cost_with_workers(target, 1, [&](Setup& setup) {
                return cost_of([&] {
                  Checker checker(setup);
                  const std::vector<Case> cases = {
                      {.input = input},
                      {.input = {.bytes = setup.target->plain_encoding(
                                     setup.target->table.rows.size() / 2)}}};
                  while (setup.oracles.crashes() < kCrashes && setup.oracles.health())
                    checker.check(cases);
                  return setup.oracles.health();
                });
              }));
  return cost.cpu() / kCrashes;
}

Result<> measure_check(const char* target) {
  Report report;
  uint64_t crashes = 0;
  ENCFUZZ_TRY(cost, cost_of([&]() -> Result<> {
                ENCFUZZ_TRY(setup, open_setup(target, 2));
                ENCFUZZ_TRY(run, run_check(setup, {}));
                report = std::move(run);
                crashes = setup.oracles.crashes();
                return {};
              }));
  // A crash on a probe is no finding, and leaves no input to time.
  std::string recovery = crashes == 0 ? "none" : "not measured";
  const auto crash = std::ranges::find(report.findings, Grade::critical, &Finding::grade);
  if (crash != report.findings.end()) {
    ENCFUZZ_TRY(each, cost_of_a_crash(target, crash->input()));
    recovery = fmt::format("{:.1f}%", 100 * each * static_cast<double>(crashes) / cost.cpu());
  }
  fmt::print(
      "check {}: {:.0f} CPU seconds; {:.0f}% inside the oracles; recovering from {} crashes: {}\n",
      target, cost.cpu(), 100 * cost.workers_user / cost.cpu(), crashes, recovery);
  return {};
}

Result<> measure_checks() {
  ENCFUZZ_CHECK(measure_check("aarch64"));
  return measure_check("gfx1010");
}

// Beside it, the same program with all its questions waiting in a pipe.
Result<> measure_exec() {
  constexpr size_t batches = 200;
  const std::string command = R"(python3 -c '
import json, sys
print(json.dumps({"name": "idle", "version": "1", "can": ["decode"]}), flush=True)
for line in sys.stdin:
    json.loads(line)
    print(json.dumps({"status": "unknown"}), flush=True)')";
  const size_t questions = batches * Oracle::kLaneSize;
  ENCFUZZ_TRY(oracle, open_isolated({.target = "riscv64", .command = command}, {}));
  ENCFUZZ_TRY(asked, cost_of([&]() -> Result<> {
                for (size_t batch = 0; batch < batches; ++batch) {
                  for (Item& item : oracle->lane(0)) ask_decode(item, {4, {}}, ENCFUZZ_WANT_TEXT);
                  oracle->run(ENCFUZZ_DECODE, oracle->lane(0));
                }
                return oracle->crashes() == 0 ? Result<>() : bad_setup("the program failed");
              }));
  const auto pipe_through = [&]() -> Result<> {
    ENCFUZZ_CHECK(run_script(fmt::format(
        R"(yes '{{"op": "decode", "bytes": "00000000", "address": 0}}' | head -n {} | {} | tail -n 1)",
        questions, command)));
    return {};
  };
  ENCFUZZ_TRY(bare, cost_of(pipe_through));
  fmt::print("exec: {:.0f} answers a second, {:.2f} times the rate of a plain pipe\n",
             questions / asked.wall, bare.wall / asked.wall);
  return {};
}

// A command's peak memory begins at this process's own, so those come first, while that is small.
constexpr std::array<std::pair<std::string_view, Result<> (*)()>, 7> kMeasures = {
    {{"start", measure_start},
     {"samples", measure_samples},
     {"growth", measure_growth},
     {"fuzz", measure_campaign},
     {"sweep", measure_sweep},
     {"check", measure_checks},
     {"exec", measure_exec}}};

Result<> measure(std::span<char*> wanted) {
  const auto names = std::views::keys(kMeasures);
  for (const std::string_view name : wanted)
    if (std::ranges::count(names, name) == 0)
      return bad_input("usage: encfuzz-bench-throughput [{}]...", fmt::join(names, " | "));
  for (const auto& [name, run] : kMeasures) {
    if (wanted.empty() || std::ranges::count(wanted, name) > 0) ENCFUZZ_CHECK(run());
    std::fflush(stdout);
  }
  return {};
}

}  // namespace
}  // namespace encfuzz

int main(int count, char** arguments) {
  const auto measured = encfuzz::measure({arguments + 1, arguments + count});
  if (!measured) fmt::print(stderr, "{}\n", measured.error().message);
  return measured ? 0 : 3;
}
