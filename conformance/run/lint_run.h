// The run behind `encfuzz table lint`.
#pragma once

#include "conformance/compare/table_diff.h"
#include "conformance/run/report.h"

namespace encfuzz {

// Applies the rules of the target that is named, or else of the one that has most of the table's
// rows, as `check` would to the oracle that the table is of.
Result<Report> run_lint(const Installation& installation, const Table& table,
                        const std::string& target, std::span<const std::string> rules);

// The same for the faults that a patch brings: those of the new table's rows that `diff` names,
// where the old table lacks them. Here it is enough that a row is unlike its siblings.
Result<Report> lint_patch(const Installation& installation, const Table& before, const Table& after,
                          const TableDiff& diff, const std::string& target);

}  // namespace encfuzz
