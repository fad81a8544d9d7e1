// The measures of encfuzz-bench-throughput that run whole commands.
#pragma once

#include "tables/result.h"

namespace encfuzz {

// `decode` and `repro` on one instruction, against llvm-mc.
Result<> measure_start();
// Ten times the samples.
Result<> measure_samples();
// Ten times the rows of a listing and of a pattern list, and a corpus of many files.
Result<> measure_growth();
// A whole campaign, against a plain libFuzzer harness.
Result<> measure_campaign();

}  // namespace encfuzz
