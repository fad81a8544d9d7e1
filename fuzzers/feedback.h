// Tells libFuzzer what is new about a batch, since the oracles have no coverage, or have it in
// another process.
#pragma once

#include "conformance/triage/judgement.h"

namespace encfuzz {

// Sets libFuzzer's extra counter for each of the batch's traits.
void give_feedback(const Triaged& batch);

// Has libFuzzer take these counters, of an oracle in a worker, for those of its own code.
void watch_coverage(std::span<uint8_t> edges);

}  // namespace encfuzz
