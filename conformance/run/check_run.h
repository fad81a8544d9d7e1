// The run behind `encfuzz check`: every row's cases, and random bytes, on all jobs.
#pragma once

#include <functional>
#include <optional>

#include "conformance/run/conclusion.h"

namespace encfuzz {

struct CheckOptions {
  uint64_t seed = 1;
  std::optional<uint64_t> samples;
  std::vector<std::string> only;  // Globs. With any, there are no random bytes.
  // Called from any thread, with the pieces of work done and their total.
  std::function<void(size_t, size_t)> on_progress;
  Shard shard;
};

// The cases of a run, in pieces that any job or shard can take.
class CaseTasks {
 public:
  CaseTasks(const Target& target, const CheckOptions& options);

  size_t size() const { return size_; }  // Of the shard's.
  std::vector<RowId> own_rows() const;   // Those of its shard.
  void run(size_t own, Observer& observer, const CaseSink& all) const;

  std::vector<RowId> rows;

 private:
  const CheckOptions& options_;
  size_t per_task_;
  size_t row_tasks_;
  size_t random_tasks_;
  size_t size_;
};

bool has_match(const std::string& glob, const Table& table);
// A glob that matches no row is most likely mistyped, and would leave its rows unchecked.
Result<> require_matches(std::span<const std::string> globs, const Table& table,
                         std::string_view name);

// The result does not depend on the number of jobs.
Result<Report> run_check(Setup& setup, const CheckOptions& options);

// Its two halves: the shard's cases, and what follows once those of all shards are added up.
Result<Tally> check_shard(Setup& setup, const CheckOptions& options);
Result<Report> finish_check(Setup& setup, const CheckOptions& options, Tally tally,
                            const std::string& older_grouping = "");

}  // namespace encfuzz
