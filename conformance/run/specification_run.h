// The run behind `check --table SPEC`: a specification's rows, each of which ends with a verdict.
#pragma once

#include "conformance/run/check_run.h"

namespace encfuzz {

// Of the first witness. The result does not depend on the number of jobs.
Result<Report> run_specification(Setup& setup, const CheckOptions& options);

}  // namespace encfuzz
