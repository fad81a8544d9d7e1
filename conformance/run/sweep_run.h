// The run behind `encfuzz sweep`: every word of a range or a pattern, or many random inputs.
#pragma once

#include <functional>
#include <string_view>

#include "conformance/run/conclusion.h"
#include "conformance/run/forked_job.h"

namespace encfuzz {

// The words that have `value` but for the `open` bits, which count from `first` to `last`. A word
// is a number, as the target's manual prints an instruction.
struct WordSet {
  static Result<WordSet> of_range(std::string_view text);
  static Result<WordSet> of_pattern(std::string_view text);
  // Random inputs as long as the target's longest instruction, in place of words.
  static WordSet of_random(uint64_t count) { return {.last = count - 1, .random = true}; }

  uint64_t size() const { return last - first + 1; }
  uint32_t at(uint64_t index) const;

  uint32_t open = UINT32_MAX;
  uint32_t value = 0;
  uint64_t first = 0;
  uint64_t last = UINT32_MAX;
  bool random = false;
};

// Four bytes. Where the first unit holds the highest bits, a number that fits one unit is that
// unit.
Encoding bytes_of_word(uint32_t word, const Units& units);

struct SweepOptions {
  WordSet words;
  Scope scope = Scope::decoding;
  Shard shard;
  uint64_t seed = 1;
};

constexpr Scope scope_of(bool all_checks, bool lengths_only) {
  if (all_checks) return Scope::everything;
  return lengths_only ? Scope::lengths : Scope::decoding;
}

// Gives the cases the bytes of the sweep's inputs from number `first` on.
void fill_cases(const Target& target, const SweepOptions& options, uint64_t first,
                std::span<Case> cases);

// Told, between rounds, how many of the shard's blocks the tally holds, of how many.
using SweepProgress = std::function<Result<>(uint64_t done, uint64_t total)>;

// Carries on after the first `done` blocks, which `tally` must hold.
Result<> sweep(Setup& setup, const SweepOptions& options, const TallyCodec& codec, uint64_t done,
               Tally& tally, const SweepProgress& on_progress);

Result<Report> finish_sweep(Setup& setup, const SweepOptions& options, Tally tally,
                            const std::string& older_grouping = "");

}  // namespace encfuzz
