// report.json. docs/checks.md lists the fields.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "conformance/report/json.h"
#include "conformance/run/replay_run.h"

namespace encfuzz {

Json to_json(const Report& report);
Json to_json(const Replay& replay, std::span<const VectorFile> files);

std::filesystem::path report_path(const std::filesystem::path& out, std::string_view target);
// `more` has the fields of a command's own.
Result<> write_report(const std::filesystem::path& out, const Report& report,
                      const Json& more = Json::object());
// The reports of a run, given as its output folder, one target's folder, or a report itself.
Result<std::vector<std::filesystem::path>> find_reports(const std::filesystem::path& run);
Result<Report> read_report(const std::filesystem::path& path);

// The sum of the reports of one target. It keeps the fields of a command's own from the first.
Result<Json> merge_reports(std::span<const std::filesystem::path> paths);

}  // namespace encfuzz
