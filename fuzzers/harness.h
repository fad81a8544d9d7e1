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

namespace encfuzz {

// Further options, between spaces, each as `escape_text` gives it.
inline constexpr const char* kOptionsVariable = "ENCFUZZ_FUZZ_OPTIONS";

struct HarnessOptions : SetupOptions {
  // From `--name=value` arguments, which libFuzzer leaves alone, and from the program's name.
  static Result<HarnessOptions> parse(std::span<char* const> arguments);

  std::filesystem::path keep_going;  // Save each new fault in this folder, and do not stop.
  std::filesystem::path seeds;       // Write the seeds into this folder first.
  std::filesystem::path findings;    // Keep the new faults in this file, for a campaign's report.
  std::filesystem::path stats;       // Keep the counts of cases and instructions in this file.
};

class Harness {
 public:
  static Result<std::unique_ptr<Harness>> open(const HarnessOptions& options);

  // False on a new fault that should stop the run, after describing it on standard error.
  Result<bool> test(std::string_view data);
  // The first oracle's text for an encoding; empty if it has none.
  std::string text_of(const Encoding& bytes);
  const Observer& observer() const { return checker_.observer; }
  void write_stats();
  std::string format_stats() const;

  const Target& target() const { return *setup_.target; }

 private:
  Harness(HarnessOptions options, Setup setup);
  void count(const Triaged& batch);
  Result<bool> handle(Finding finding);
  Result<> write_findings();

  HarnessOptions options_;
  Setup setup_;
  Checker checker_;
  std::vector<bool> exercised_;
  std::unordered_set<uint64_t> mnemonics_;  // Hashes of the first oracle's.
  uint64_t cases_ = 0;
  std::set<std::string> saved_;
  Tally found_;  // The first cases of each new fault, and the deaths that are none.
  std::chrono::steady_clock::time_point next_stats_;
};

// Gives one record a new value. `fresh` asks for one that owes nothing to the old.
using Mutator = void (*)(Harness& harness, Record& record, bool fresh, Random& random);
// Each fuzz target defines it.
extern const Mutator kMutator;

}  // namespace encfuzz
