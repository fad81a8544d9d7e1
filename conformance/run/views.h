// What each source makes of a batch's first case, for a reader.
#pragma once

#include "conformance/triage/finding.h"

namespace encfuzz {

View oracle_view(const Observations& seen, size_t oracle);

// The table's, each oracle's, and each witness's.
std::vector<View> views_of(const Observations& seen);

}  // namespace encfuzz
