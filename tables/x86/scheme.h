// The encoding scheme of x86.
#pragma once

#include "tables/scheme.h"
#include "tables/x86/parts.h"

namespace encfuzz::x86 {

const Scheme& scheme(Mode mode);

}  // namespace encfuzz::x86
