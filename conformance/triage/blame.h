// Whom a difference is laid to. That takes evidence: no oracle is right by default.
#pragma once

#include "conformance/triage/consequences.h"

namespace encfuzz {

Suspicion suspicion_of(const Triaged& batch, const ByCase& by_case, size_t at);

}  // namespace encfuzz
