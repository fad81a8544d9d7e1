// The run behind `check --table SPEC`: a specification's rows, each of which ends with a verdict.
#pragma once

#include "conformance/runs/check_run.h"

namespace encfuzz {

// Of the panel's first specification. The result does not depend on the number of jobs.
Result<RunReport> run_specification(const Target& target, Panel& panel, Baseline baseline,
                                    const CheckOptions& options);

}  // namespace encfuzz
