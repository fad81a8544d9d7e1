// Proposes a dialect for a user's tool whose text differs from the reference's only in spelling.
#pragma once

#include "conformance/run/checker.h"

namespace encfuzz {

// A `[[dialect]]` table for each such tool, if it would make some of the new faults go.
std::vector<std::string> propose_dialects(Checker& checker, std::span<const RowId> rows,
                                          std::span<const Finding> findings);

}  // namespace encfuzz
