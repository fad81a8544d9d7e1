// How every run ends: its reports on disk, and a summary on the screen.
#pragma once

#include "cli/commands.h"
#include "conformance/report/diff_report.h"
#include "conformance/report/output_folder.h"
#include "conformance/report/report_json.h"
#include "conformance/report/shard_file.h"

namespace encfuzz {

// For a shard of a check or a sweep. No earlier result of the same shard may outlive its start.
Result<std::optional<ShardFile>> start_shard(const std::filesystem::path& out, const RunPlan& plan,
                                             Setup& setup);

// A run that compared nothing is not green.
Result<> require_verdict(const Report& report);

// Writes report.json and prints the summary, with at most `limit` faults. A run's outcome comes
// from here, since another run may replace the file. What is in faults/ goes with the old report,
// unless a campaign has just put it there.
Result<Outcome> record(const std::filesystem::path& out, const Report& report,
                       size_t limit = kFindingsOnScreen, const Json& more = Json::object(),
                       bool is_campaign = false);

// Finishes a check or a sweep. A shard also keeps its tally, for `report`.
Result<Report> finish_shard(const std::filesystem::path& out, const RunPlan& plan,
                            const std::optional<ShardFile>& file, Setup& setup, Tally tally);

// Renders the recorded targets, and says where they are. The outcome is that of their files.
Result<Outcome> publish(const Installation& installation, const std::filesystem::path& out,
                        const std::vector<std::string>& targets,
                        const std::vector<std::string>& formats = {});

// The same two steps for a diff.
Result<> record(const std::filesystem::path& out, const DiffReport& report);
Result<Outcome> publish(const std::filesystem::path& out, std::span<const DiffReport> reports);

}  // namespace encfuzz
