// Reads the progress in a shard of format 1, whose findings have words in place of values.
#pragma once

#include "conformance/report/json.h"
#include "conformance/triage/tally.h"

namespace encfuzz {

// It throws on a wrong shape. The hits are left out, since they are of that release's rules.
Tally tally_of_first_format(const Json& progress);

}  // namespace encfuzz
