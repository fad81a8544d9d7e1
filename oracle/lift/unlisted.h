// Makes a target of any LLVM triple, processor and features, and keeps it in the cache.
#pragma once

#include <string>

#include "oracle/installation.h"
#include "oracle/lift/progress.h"

namespace encfuzz {

struct LlvmTarget {
  std::string triple;
  std::string cpu;
  std::string features;
};

// The name by which every command then knows it. It is lifted again when `oracle` has changed.
Result<std::string> prepare_unlisted(const Installation& installation, const LlvmTarget& wanted,
                                     const std::string& oracle, size_t jobs,
                                     const Progress& progress);

}  // namespace encfuzz
