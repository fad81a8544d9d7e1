// Counts the rows that each oracle answers for, and sets that against the baseline.
#pragma once

#include "conformance/run/report.h"

namespace encfuzz {

// For a run that had every case without a seed, while its rows are still the table's. It adds a
// fault for each oracle that has fallen far short.
void count_answers(Checker& checker, bool few_samples, Report& report);

}  // namespace encfuzz
