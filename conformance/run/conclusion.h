// The questions that follow a run's cases, and the report that they make.
#pragma once

#include "conformance/run/report.h"

namespace encfuzz {

struct Extent {
  uint64_t seed = 1;
  std::vector<RowId> rows;      // Those that the run was to exercise, in order.
  bool whole_rows = false;      // Each had all the cases of a default `check`.
  std::string older_grouping;   // That of the tally's findings, if an earlier release made them.
  bool unseeded_cases = false;  // Each row had at least those.
  bool few_samples = false;     // Fewer than by default.
};

// Tries each fault again with fresh oracle state, finds its condition, and sets it against the
// baseline.
Result<Report> conclude(Checker& checker, Tally tally, const Extent& extent);

std::vector<RowId> all_rows(const Table& table);

}  // namespace encfuzz
