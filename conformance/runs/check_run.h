// The run behind `encfuzz check`: every row's cases, and random bytes, on all of a panel's jobs.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "conformance/runs/run.h"

namespace encfuzz {

struct CheckOptions {
  uint64_t seed = 1;
  std::optional<uint64_t> samples;
  std::vector<std::string> only;  // Globs. With any, there are no random bytes.
  // Called from any thread, with the pieces of work done and their total.
  std::function<void(size_t, size_t)> on_progress;
  Shard shard;
};

// The result does not depend on the number of jobs.
Result<RunReport> run_check(const Target& target, Panel& panel, Baseline baseline,
                            const CheckOptions& options);

// Its two halves: the shard's cases, and what follows once those of all shards are added up.
Result<Progress> check_shard(const Target& target, Panel& panel, const CheckOptions& options);
Result<RunReport> finish_check(const Target& target, Panel& panel, Baseline baseline,
                               const CheckOptions& options, Progress progress);

}  // namespace encfuzz
