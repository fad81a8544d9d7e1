// Whether a baseline entry's fault is gone from its example, or only was not looked for.
#pragma once

#include <functional>

#include "conformance/triage/baseline_file.h"
#include "conformance/triage/judgement.h"

namespace encfuzz {

// Whether the entry's fault was found against an oracle that is none of these.
bool lacks_counterpart(const BaselineEntry& entry, const Oracles& oracles, const Target& target);

// `example` is the batch of the entry's example alone, which does not show its cause. `is_known`
// says whether the baseline has a difference of that batch.
bool is_gone(const BaselineEntry& entry, const Triaged& example,
             const std::function<bool(size_t)>& is_known);

}  // namespace encfuzz
