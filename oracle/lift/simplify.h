// Rewrites a learnt form the way a person would write it, without changing what it decodes.
#pragma once

#include "oracle/lift/draft.h"

namespace encfuzz {

// Drops bits that an operand does not depend on, turns lookups that merely count into weights,
// puts the bits of the others in counting order, and drops guards that others imply.
void simplify(DraftForm& form);

}  // namespace encfuzz
