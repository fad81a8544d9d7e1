// Takes a run's faults into baseline entries.
#pragma once

#include <string>
#include <vector>

#include "conformance/runs/run.h"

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

// Only the faults of `series`. An entry keeps its verdict, and its rows only grow.
Accepted accept(const RunReport& report, const Table& table, const std::string& series,
                const AcceptOptions& options, std::vector<BaselineEntry>& entries);

// Drops the entries that a run lists as fixed and none shows, and gives their number.
size_t prune(std::span<const RunReport> reports, const std::string& target,
             const std::string& series, const std::vector<std::string>& ids,
             std::vector<BaselineEntry>& entries);

}  // namespace encfuzz
