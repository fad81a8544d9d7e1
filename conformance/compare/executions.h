// execution: each effect that an emulator shows is in every descriptor and detail. It is also
// evidence where oracles differ.
#pragma once

#include "conformance/compare/claims.h"
#include "conformance/compare/comparison.h"
#include "conformance/compare/dialect.h"

namespace encfuzz {

class ExecutionComparer {
 public:
  // The run must have a reference.
  ExecutionComparer(std::span<const Dialect> dialects, const Oracles& oracles, size_t emulator);

  // After all other comparisons of the batch.
  void compare(const Observations& seen, Comparison& out) const;

 private:
  class CaseComparer;

  size_t emulator_;
  const Machine* machine_;
  SliceMap slices_;
  RegisterId counter_;
  std::vector<std::vector<RegisterId>> registers_;  // By oracle: the reference's for each of its.
  // By oracle and unit. Nobody is held to a register that they have no name for.
  std::vector<std::vector<bool>> can_name_;
};

}  // namespace encfuzz
