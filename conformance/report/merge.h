// Adds up the reports of several runs on one target.
#pragma once

#include <filesystem>
#include <span>

#include "conformance/report/report_json.h"

namespace encfuzz {

// They must have the same oracles, table and grouping. A finding is new if it is in any of them.
Result<Json> merge_reports(std::span<const std::filesystem::path> paths);

}  // namespace encfuzz
