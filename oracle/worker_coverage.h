// In a worker: takes libFuzzer's place for a library that was built with -fsanitize=fuzzer-no-link.
#pragma once

#include "oracle/channel.h"

namespace encfuzz {

// Only libraries that are loaded after this count.
void start_coverage();

// Moves their counts into the channel.
void pass_coverage(Channel& channel);

}  // namespace encfuzz
