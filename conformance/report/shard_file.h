// The files in which shards and unfinished sweeps keep their progress. docs/sweeps.md has the
// format.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "conformance/report/json.h"
#include "conformance/run/check_run.h"
#include "conformance/run/setup.h"
#include "conformance/run/sweep_run.h"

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
  static Result<ShardFile> of(const RunPlan& plan, Setup& setup);

  // In a target's folder of results. A checkpoint's name tells plans apart.
  std::string name() const;
  std::string checkpoint_name() const;

  Result<> write(const std::filesystem::path& path, const Tally& tally,
                 uint64_t blocks_done = 0) const;
  // Whether the file was written with these very builds of the oracles.
  Result<bool> has_same_builds(const std::filesystem::path& path) const;
  // With the number of blocks done. It must be of the same plan, but for the shard.
  Result<std::pair<Tally, uint64_t>> read(const std::filesystem::path& path,
                                          const Setup& setup) const;

 private:
  ShardFile(const RunPlan& plan, Json run, Json builds)
      : plan_(&plan), run_(std::move(run)), builds_(std::move(builds)) {}

  const RunPlan* plan_;
  Json run_;
  Json builds_;
};

// Those of so many in a target's folder of results.
std::vector<std::filesystem::path> find_shards(const std::filesystem::path& folder, uint64_t count);

// With its words. `older_grouping` is as in Extent.
Result<Report> finish_run(const RunPlan& plan, Setup& setup, Tally tally,
                          const std::string& older_grouping = "");

// The report that one run would have given. It opens the oracles, to confirm the faults. What
// `given` has takes the place of what the shards name, and only it may name a plugin's path.
Result<Report> merge_shards(const Installation& installation,
                            std::span<const std::filesystem::path> paths,
                            const SetupOptions& given);

}  // namespace encfuzz
