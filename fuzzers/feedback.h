// Tells libFuzzer what is new about a batch, since distributions build the oracles without
// coverage.
#pragma once

#include "conformance/triage/judgement.h"

namespace encfuzz {

// Sets libFuzzer's extra counters: one for each instruction, for each class of value in each
// layout's fields, and for each combination of verdicts and each cause.
void give_feedback(const Triaged& batch);

}  // namespace encfuzz
