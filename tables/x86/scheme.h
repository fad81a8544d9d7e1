// The encoding scheme of x86-64.
#pragma once

#include "tables/scheme.h"

namespace encfuzz::x86 {

const Scheme& scheme();

}  // namespace encfuzz::x86
