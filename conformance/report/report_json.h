// report.json, and findings as JSON. docs/reports.md lists the fields.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "conformance/json.h"
#include "conformance/runs/run.h"

namespace encfuzz {

inline constexpr int kReportSchema = 1;

Json to_json(std::span<const Finding> findings);
Json to_json(std::span<const View> views);
Json to_json(const RunReport& report);

std::filesystem::path report_path(const std::filesystem::path& out, std::string_view target);
// `more` has the fields of a command's own.
Result<> write_report(const std::filesystem::path& out, const RunReport& report,
                      const Json& more = Json::object());
// The reports of a run, given as its output folder, one target's folder, or a report itself.
Result<std::vector<std::filesystem::path>> find_reports(const std::filesystem::path& run);
// With a known schema, and a target's name that is safe for a folder.
Result<Json> read_report_json(const std::filesystem::path& path);
// Reads the target, the grouping, the findings and the fixed entries' ids.
Result<RunReport> read_report(const std::filesystem::path& path);

}  // namespace encfuzz
