// The test behind `--since`: a difference is new if the older build does not give it on the same
// input.
#pragma once

#include "conformance/compare/comparer.h"
#include "conformance/run/setup.h"

namespace encfuzz {

class OlderBuild {
 public:
  OlderBuild(const Setup& setup, size_t job, Scope scope);

  // For a batch that is graded, and has no causes yet. It sets `known`, makes a fault of a refusal
  // that passed for a missing extension, and adds one for each answer that has gone.
  void judge(Triaged& batch);

 private:
  bool involves_changed(const Difference& difference) const;
  std::vector<bool> ask(std::span<const Case> cases, std::span<const Difference* const> wanted,
                        std::span<const size_t> places);

  const Setup& setup_;
  Observer observer_;
  Comparer comparer_;
  Comparison comparison_;
  std::vector<size_t> numbers_;  // By oracle: its number beside the older build, or kNone.
  size_t older_ = kNone;         // That of the older build itself.
};

}  // namespace encfuzz
