// How every run ends: its reports on disk, and a summary on the screen.
#pragma once

#include "cli/commands.h"
#include "conformance/report/report_json.h"
#include "conformance/runs/shard_file.h"

namespace encfuzz {

// Better to learn before a run than after it that there is nowhere to write.
Result<> prepare_output(const std::filesystem::path& out, const std::string& target);

// Writes report.json and prints the summary, with at most `limit` faults. A run's outcome comes
// from here, since another run may replace the file.
Result<Outcome> record(const std::filesystem::path& out, const RunReport& report,
                       size_t limit = kFindingsOnScreen, const Json& more = Json::object());

// Finishes a check or a sweep and records it. A shard also keeps its progress, for `report`.
Result<Outcome> finish_and_record(const std::filesystem::path& out, const RunPlan& plan,
                                  Setup& setup, Progress progress,
                                  size_t limit = kFindingsOnScreen);

// Renders the recorded targets, and says where they are. The outcome is that of their files.
Result<Outcome> publish(const std::filesystem::path& out, const std::vector<std::string>& targets,
                        const std::vector<std::string>& formats = {});

}  // namespace encfuzz
