// validity, length and decode: an oracle and the reference read the same bytes alike.
#pragma once

#include "conformance/batch.h"
#include "conformance/text/dialects.h"

namespace encfuzz {

// Runs after the reference's reassembly, which is its control.
void check_against_reference(Batch& batch, size_t party, TextComparer& comparer);

}  // namespace encfuzz
