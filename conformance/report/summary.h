// Findings and runs as text for a terminal.
#pragma once

#include <string>

#include "conformance/runs/run.h"

namespace encfuzz {

// `1 fault`, `2 faults`.
std::string counted(size_t count, std::string_view noun);

// Two or three lines: what it is, and one case.
std::string format_finding(const Finding& finding);

// The totals, and the first `limit` new faults.
std::string format_summary(const RunReport& report, size_t limit);

}  // namespace encfuzz
