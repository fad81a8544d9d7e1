// Takes a run's faults into baseline entries, and drops the entries that are fixed.
#pragma once

#include <string>
#include <vector>

#include "conformance/triage/baseline_file.h"
#include "conformance/triage/tally.h"

namespace encfuzz {

struct AcceptOptions {
  std::vector<std::string> ids;  // Globs; every fault if empty.
  // Without `ids`, these go only to the entries that nobody has reviewed.
  std::string verdict;
  std::string comment;
};

struct Accepted {
  size_t added = 0;
  size_t updated = 0;
};

// Whether the glob matches the id of one of the run's faults, or of an entry that has its cause.
bool has_fault_id(const Verdict& run, const std::string& glob,
                  std::span<const BaselineEntry> entries);
// The same for the entries that it lists as fixed.
bool has_fixed_id(const Verdict& run, const std::string& glob,
                  std::span<const BaselineEntry> entries);

// `entries` are those of all the run's oracles. An entry keeps its verdict, and its rows only grow.
// One of older checks is rewritten once a complete run shows which of today's causes it held.
Accepted accept(const Verdict& run, const Table& table, const AcceptOptions& options,
                std::vector<BaselineEntry>& entries, std::span<const BaselineRun> runs);

// Records for how many rows the run's oracles answer, if it shows that. This accepts a fault of too
// few answers, for which there is no entry: one would excuse any further fall.
void record_run(const Verdict& run, const AcceptOptions& options, std::vector<BaselineRun>& runs);

// Drops the entries that a run lists as fixed and none shows, and gives their number.
size_t prune(std::span<const Verdict* const> runs, const std::vector<std::string>& ids,
             std::vector<BaselineEntry>& entries);

// A baseline that begins with this run is older than none of today's checks, though the run be of a
// few rows.
void record_checks(const Verdict& run, const Identity& oracle, BaselineContent& content);

}  // namespace encfuzz
