// Diffs as JSON. The readers throw on a wrong shape.
#pragma once

#include "conformance/report/diff_report.h"
#include "conformance/report/json.h"

namespace encfuzz {

// As diff.json has it.
Json to_json(const DiffReport& report);
DiffReport diff_report_of(const Json& json);

// As a shard's file has it. Its `run` is the same in all shards of one run.
Json to_json(const Diff& diff);
Diff diff_of(const Json& json);

}  // namespace encfuzz
