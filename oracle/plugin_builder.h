// Builds the plugin for a user's LLVM or Capstone, and keeps it until anything that went into it
// changes.
#pragma once

#include "oracle/library.h"

namespace encfuzz {

// `sources` holds the folder `oracle`. Gives the plugin's path, which is below `cache`.
Result<std::filesystem::path> build_plugin(const FoundLibrary& library,
                                           const std::filesystem::path& sources,
                                           const std::filesystem::path& cache);

}  // namespace encfuzz
