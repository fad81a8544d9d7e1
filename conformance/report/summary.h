// Findings and runs as plain text.
#pragma once

#include <span>
#include <string>

#include "conformance/run/report.h"

namespace encfuzz {

// `2 new faults` or `No new fault`.
std::string verdict_of(const Report& report);
// `7491 of 7491 instructions, ... against llvm 22.1.8`.
std::string scope_of(const Report& report);
size_t count_notes(const Report& report);
std::string fixed_line(const Verdict::Fixed& entry);

// `new`, `known` or `note`.
std::string_view level_of(const Finding& finding);
// What was expected and what came, the condition, and what else a reader should know. A line each.
std::vector<std::string> particulars_of(const Finding& finding);

// For a terminal: its title and its particulars.
std::string format_finding(const Finding& finding);
// For a file: those, with its opcodes and its commands.
std::string finding_text(const Finding& finding);

// The totals, and the first `limit` new faults.
std::string format_summary(const Report& report, size_t limit);
// The first `limit` new faults of several targets, each cause once.
std::string format_causes(std::span<const Report> reports, size_t limit);

}  // namespace encfuzz
