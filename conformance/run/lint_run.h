// The run behind `encfuzz table lint`.
#pragma once

#include "conformance/run/report.h"

namespace encfuzz {

// Applies the rules of the target that is named, or else of the one that has most of the table's
// rows, as `check` would to the oracle that the table is of.
Result<Report> run_lint(const Installation& installation, const Table& table,
                        const std::string& target = "");

}  // namespace encfuzz
