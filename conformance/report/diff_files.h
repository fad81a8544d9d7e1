// diff.json, and the pages beside it. docs/diff.md lists the fields.
#pragma once

#include <filesystem>

#include "conformance/report/diff_report.h"

namespace encfuzz {

// Makes the folders. It fails if that would replace another program's files.
Result<> prepare_diff_output(const std::filesystem::path& out,
                             std::span<const std::string> targets);

// A shard also keeps its values, for `merge_diffs`. It goes into a file of its own.
Result<> write_diff_shard(const std::filesystem::path& out, const Diff& diff);
// One target's diff.json and pages.
Result<> write_diff(const std::filesystem::path& out, const DiffReport& report);
// The pages over all the targets.
Result<> write_diff_pages(const std::filesystem::path& out, std::span<const DiffReport> reports);

// The diff.json of each target in a run's output folder, or in one target's folder, or itself.
std::vector<std::filesystem::path> find_diffs(const std::filesystem::path& run);
// One for each target. Shards must be complete.
Result<std::vector<DiffReport>> merge_diffs(std::span<const std::filesystem::path> paths);

}  // namespace encfuzz
