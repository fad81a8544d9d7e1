// Keeps a run from replacing other people's files, and from leaving stale ones of its own.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "tables/result.h"

namespace encfuzz {

// Whether the file begins as encfuzz's files of that name do.
bool is_own_file(const std::filesystem::path& path);

// Fails if there is something at `path` that encfuzz did not write.
Result<> require_own_or_absent(const std::filesystem::path& path);

// Makes the folders for these targets' results. Better to learn before a run than after it that
// there is nowhere to write.
Result<> prepare_output(const std::filesystem::path& out, std::span<const std::string> targets);

// In one target's folder of results: moves the inputs in faults/ to `corpus`, since they are of the
// report that is being replaced, and removes what killed campaigns left. A running one keeps both.
Result<> clear_earlier_campaigns(const std::filesystem::path& folder,
                                 const std::filesystem::path& corpus);

}  // namespace encfuzz
