// What the fuzz targets share: the checker behind libFuzzer's hooks. docs/fuzzing.md has the
// options.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>

#include "conformance/run/conclusion.h"
#include "conformance/run/saved_input.h"
#include "conformance/run/setup.h"
#include "fuzzers/screen.h"

namespace encfuzz {

struct HarnessOptions : SetupOptions {
  // From `--name=value` arguments, which libFuzzer leaves alone, and from the program's name.
  static Result<HarnessOptions> parse(std::span<char* const> arguments);

  std::filesystem::path keep_going;  // Save each new fault in this folder, and do not stop.
  std::filesystem::path seeds;       // Write the seeds into this folder first.
  std::filesystem::path findings;    // Keep the first cases of each cause there, for a campaign.
  std::filesystem::path stats;       // Keep the counts of cases and instructions in this file.
  // After this long, pass over what is left of the corpus.
  std::optional<std::chrono::milliseconds> load_time;
};

class Harness {
 public:
  static Result<std::unique_ptr<Harness>> open(const HarnessOptions& options);

  // False on a new fault that should stop the run, after describing it on standard error.
  Result<bool> test(std::string_view data);
  // Until then the inputs are files, which get every check unless this is a campaign.
  void begin_mutating() { is_mutating_ = true; }
  // The first oracle's text for an encoding of any row; empty if it has none.
  std::string draw_text(Random& random);
  const Observer& observer() const { return checker_.observer; }
  Result<> write_results();
  std::string format_stats() const;

  const Target& target() const { return *setup_.target; }

 private:
  Harness(HarnessOptions options, Setup setup);
  Result<bool> check(Checker& checker, std::span<const Case> cases);
  void count(const Triaged& batch);
  Result<bool> handle(Finding finding);

  HarnessOptions options_;
  Setup setup_;
  Checker checker_;
  Checker decoding_;  // For the cases that the screen passes.
  Screen screen_;
  bool is_mutating_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::vector<std::string> texts_;  // Drawn ahead, since each call to an oracle is costly.
  std::vector<bool> exercised_;
  std::unordered_set<uint64_t> mnemonics_;  // Hashes of the first oracle's.
  uint64_t cases_ = 0;
  std::set<std::string> saved_;
  Tally found_;  // The first cases of each cause, and the deaths that are none.
  std::chrono::steady_clock::time_point next_stats_;
};

// Gives one record a new value. `fresh` asks for one that owes nothing to the old.
using Mutator = void (*)(Harness& harness, Record& record, bool fresh, Random& random);
// Each fuzz target defines these.
extern const Mutator kMutator;
// A printer may die on operands that nothing can encode. That is no fault, and must not end the
// run.
extern const bool kNeedsWorkers;

}  // namespace encfuzz
