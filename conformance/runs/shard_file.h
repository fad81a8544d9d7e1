// The files in which shards and unfinished sweeps keep their progress. docs/sweeps.md has the
// format.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "conformance/runs/check_run.h"
#include "conformance/runs/setup.h"
#include "conformance/runs/sweep_run.h"

namespace encfuzz {

// All that a run's result depends on.
struct RunPlan {
  SetupOptions setup;
  CheckOptions check;  // Of a sweep, only the seed.
  std::optional<SweepOptions> sweep;

  const Shard& shard() const { return sweep ? sweep->shard : check.shard; }
};

class ShardFile {
 public:
  ShardFile(const RunPlan& plan, const Setup& setup);

  // In a target's folder of results. A checkpoint's name tells plans apart.
  std::string name() const;
  std::string checkpoint_name() const;

  Result<> write(const std::filesystem::path& path, const Progress& progress,
                 uint64_t blocks_done = 0) const;
  // With the number of blocks done. It must be of the same plan, but for the shard.
  Result<std::pair<Progress, uint64_t>> read(const std::filesystem::path& path) const;

 private:
  const RunPlan& plan_;
  const Setup& setup_;
  std::string table_hash_;
};

// Those in a target's folder of results.
std::vector<std::filesystem::path> find_shards(const std::filesystem::path& folder);

Result<RunReport> finish_run(const RunPlan& plan, Setup& setup, Progress progress);

// The report that one run would have given. It opens the oracles, to confirm the faults.
Result<RunReport> merge_shards(const Installation& installation,
                               std::span<const std::filesystem::path> paths, size_t jobs);

}  // namespace encfuzz
