// The fixed names by which rules know a difference. Users' rules match them, so none is ever
// reworded. Reports have sentences of their own.
#pragma once

#include <string>

#include "conformance/triage/participants.h"

namespace encfuzz {

std::string stage_of(const Difference& difference, const Participants& participants);

// The type of the operand, or what stands for one.
std::string operand_of(const Difference& difference);

// The name of the sort of difference. It has none of the case's values,
std::string shape_of(const Difference& difference, const Participants& participants);
// and this has them.
std::string detail_of(const Difference& difference, const Participants& participants);

}  // namespace encfuzz
