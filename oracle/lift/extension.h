// Lifts only what a target's table lacks, and lays it over that table.
#pragma once

#include "oracle/lift/lift.h"

namespace encfuzz {

// `profile` is the base's with other features. The rows are lifted that it adds, and those on which
// the oracle answers otherwise than with the base's profile. The omissions are only the rows lost.
Result<Lifted> lift_features(const Installation& installation, const Profile& profile,
                             const Profile& base, const std::string& oracle, size_t jobs,
                             const Progress& progress);

// For an oracle that has these opcodes and the table's origin did not. Every other row stays.
Result<Lifted> lift_new_opcodes(const Installation& installation, const Profile& profile,
                                std::span<const std::string> opcodes, const std::string& oracle,
                                size_t jobs, const Progress& progress);

}  // namespace encfuzz
