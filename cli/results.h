// How every run ends: its reports on disk, and a summary on the screen.
#pragma once

#include "cli/commands.h"
#include "conformance/report/output_folder.h"
#include "conformance/report/report_json.h"
#include "conformance/runs/shard_file.h"

namespace encfuzz {

// What a run has to know before it starts: that its results have a place.
Result<> prepare_run(const std::filesystem::path& out, const std::string& target);

// For a shard of a check or a sweep. No earlier result of the same shard may outlive its start.
Result<std::optional<ShardFile>> start_shard(const std::filesystem::path& out, const RunPlan& plan,
                                             const Setup& setup);

// A run that compared nothing is not green.
Result<> require_verdict(const RunReport& report);

// Writes report.json and prints the summary, with at most `limit` faults. A run's outcome comes
// from here, since another run may replace the file.
Result<Outcome> record(const std::filesystem::path& out, const RunReport& report,
                       size_t limit = kFindingsOnScreen, const Json& more = Json::object());

// Finishes a check or a sweep and records it. A shard also keeps its progress, for `report`.
Result<Outcome> finish_and_record(const std::filesystem::path& out, const RunPlan& plan,
                                  const std::optional<ShardFile>& file, Setup& setup,
                                  Progress progress, size_t limit = kFindingsOnScreen);

// Renders the recorded targets, and says where they are. The outcome is that of their files.
Result<Outcome> publish(const Installation& installation, const std::filesystem::path& out,
                        const std::vector<std::string>& targets,
                        const std::vector<std::string>& formats = {});

}  // namespace encfuzz
