// The versions of encfuzz and of its oracles.
#pragma once

#include <string>
#include <string_view>

#include "oracle/installation.h"

namespace encfuzz {

std::string_view version();

// A line for encfuzz, and one for each oracle.
std::string format_versions(const Installation& installation);

}  // namespace encfuzz
