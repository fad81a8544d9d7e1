// Takes a run's faults into baseline entries.
#pragma once

#include <string>
#include <vector>

#include "conformance/runs/run.h"

namespace encfuzz {

struct AcceptOptions {
  std::vector<std::string> ids;  // Globs; every fault if empty.
  std::string verdict;           // Empty leaves an entry's own, or `unreviewed`.
  std::string comment;
  bool prune = false;  // Drop the entries that the run lists as fixed.
};

struct Accepted {
  size_t added = 0;
  size_t updated = 0;
  size_t dropped = 0;
};

// Only the faults of `series`. An entry keeps its verdict, and its rows only grow.
Accepted accept(const RunReport& report, const Table& table, const std::string& series,
                const AcceptOptions& options, std::vector<BaselineEntry>& entries);

}  // namespace encfuzz
