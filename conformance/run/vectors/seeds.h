// Seeds a fuzzing corpus with the instructions of tests and object files.
#pragma once

#include <filesystem>
#include <span>

#include "conformance/observe/observer.h"

namespace encfuzz {

// Writes a few encodings of each row into `folder`, as saved inputs. It is an error if the files
// have none for the target.
Result<> write_seeds(std::span<const std::filesystem::path> paths, const Observer& observer,
                     const std::filesystem::path& folder);

}  // namespace encfuzz
