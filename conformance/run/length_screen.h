// Spares the checker the inputs on whose validity and length all oracles agree. Those need no text,
// and the table, which comes from one of the oracles, would add little but a fifth to their cost.
#pragma once

#include <span>

#include "conformance/run/jobs.h"

namespace encfuzz {

// Whether the run has oracles to compare with each other, and nothing else to compare them with.
bool can_screen(const Setup& setup);

// Counts the agreed cases, of up to a lane, into the job's tally, and pushes the rest to the
// job.
void screen_lengths(Job& job, std::span<const Case> cases);

}  // namespace encfuzz
