// The files in which shards and unfinished sweeps keep their progress. docs/sweeps.md has the
// format.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "conformance/json.h"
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
  static Result<ShardFile> of(const RunPlan& plan, const Setup& setup);

  // In a target's folder of results. A checkpoint's name tells plans apart.
  std::string name() const;
  std::string checkpoint_name() const;

  Result<> write(const std::filesystem::path& path, const Progress& progress,
                 uint64_t blocks_done = 0) const;
  // Whether the file was written with these very builds of the oracles.
  Result<bool> has_same_builds(const std::filesystem::path& path) const;
  // With the number of blocks done. It must be of the same plan, but for the shard.
  Result<std::pair<Progress, uint64_t>> read(const std::filesystem::path& path,
                                             const Target& target) const;

 private:
  ShardFile(const RunPlan& plan, Json identity, Json builds)
      : plan_(&plan), identity_(std::move(identity)), builds_(std::move(builds)) {}

  const RunPlan* plan_;
  Json identity_;
  Json builds_;
};

// Those of so many in a target's folder of results.
std::vector<std::filesystem::path> find_shards(const std::filesystem::path& folder, uint64_t count);

Result<RunReport> finish_run(const RunPlan& plan, Setup& setup, Progress progress);

// The report that one run would have given. It opens the oracles, to confirm the faults. What
// `given` has takes the place of what the shards name, and only it may name a plugin's path.
Result<RunReport> merge_shards(const Installation& installation,
                               std::span<const std::filesystem::path> paths,
                               const SetupOptions& given, size_t jobs);

}  // namespace encfuzz
