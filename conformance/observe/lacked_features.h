// Finds the extensions that a user's tool does not have at all.
#pragma once

#include "conformance/observe/oracles.h"

namespace encfuzz {

// Each feature of which it refuses nearly every row's plain case, with the number of those rows.
// None for the libraries that encfuzz has rules for, where a rule gives each gap its reason.
std::map<std::string, size_t> find_lacked_features(const Target& target, Oracles& oracles,
                                                   size_t oracle);

// For each row, the widest of those that it needs, or nothing.
std::vector<std::string> widest_by_row(const Target& target,
                                       const std::map<std::string, size_t>& lacked);

}  // namespace encfuzz
