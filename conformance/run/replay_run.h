// The run behind `encfuzz replay`: other projects' vectors through the table and the oracles.
#pragma once

#include "conformance/run/conclusion.h"
#include "conformance/run/vectors/vectors.h"

namespace encfuzz {

struct ReplayCounts {
  void add(const ReplayCounts& other);

  size_t vectors = 0;  // Different encodings of single instructions.
  size_t by_table = 0;
  std::vector<size_t> by_oracle;  // Those that each decodes without misgivings.
  std::vector<size_t> by_both;    // Those of them that the table decodes too.
};

struct Replay {
  Report report;  // The rows that it has not exercised are those that no vector touches.
  std::vector<ReplayCounts> files;
  ReplayCounts total;
};

// The result does not depend on the number of jobs.
Result<Replay> run_replay(Setup& setup, std::span<const VectorFile> files,
                          const std::function<void(size_t, size_t)>& on_progress = {});

}  // namespace encfuzz
