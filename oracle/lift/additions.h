// What a run adds to a target's table. It is lifted once for each build of the oracle.
#pragma once

#include "oracle/installation.h"
#include "oracle/lift/progress.h"

namespace encfuzz {

struct Additions {
  std::string features;  // As for -mattr. Without any, only these opcodes:
  std::vector<std::string> opcodes;
};

// The text of a table whose base is the target's. `profile` does not have the features yet.
Result<std::string> prepare_additions(const Installation& installation, const Profile& profile,
                                      const Additions& additions, const std::string& oracle,
                                      size_t jobs, const Progress& progress);

}  // namespace encfuzz
