// Findings and runs as text for a terminal.
#pragma once

#include <string>

#include "conformance/runs/run.h"

namespace encfuzz {

// `1 fault`, `2 faults`.
std::string counted(size_t count, std::string_view noun);

inline constexpr std::string_view kUnrepeatable =
    " (not on fresh oracles: it depends on earlier inputs, or on chance)";

// Empty if there are none.
std::string format_deaths(std::string_view oracle, const UnreportedDeaths& deaths);
std::string format_baselines(const std::vector<std::string>& files);

// Two or three lines: what it is, and one case.
std::string format_finding(const Finding& finding);

// The totals, and the first `limit` new faults.
std::string format_summary(const RunReport& report, size_t limit);

}  // namespace encfuzz
