// The run behind `encfuzz diff`: `check`'s cases through two builds of an oracle.
#pragma once

#include "conformance/run/check_run.h"
#include "conformance/triage/change_tally.h"

namespace encfuzz {

struct DiffOptions {
  // Its oracles and witnesses only say which build is likelier right. Without any oracles, the
  // defaults do.
  SetupOptions setup;
  std::string base;
  std::string changed;
  CheckOptions check;
};

struct Diff {
  std::string target;
  std::array<Identity, 2> builds;    // One that lacks the target has no version.
  std::array<std::string, 2> names;  // As the user gave them.
  uint64_t seed = 1;
  std::optional<uint64_t> samples;
  std::vector<std::string> only;
  std::vector<std::string> without;
  Shard shard;

  uint64_t cases = 0;
  size_t rows = 0;                // Those that the run was to exercise.
  std::set<RowId> compared_rows;  // On which both builds answered.
  bool compared = false;
  std::set<std::string> unexercised;  // Opcodes of one build alone, for which there was no case.
  ChangeTally changes;
};

// The result does not depend on the number of jobs. If neither build has the target, the error's
// cause says so.
Result<Diff> run_diff(const Installation& installation, const DiffOptions& options);

// Adds another shard's.
void merge(Diff& diff, Diff more);

}  // namespace encfuzz
