// The inputs that a corpus begins with.
#pragma once

#include <filesystem>

#include "conformance/run/setup.h"

namespace encfuzz {

// Writes the target's regression inputs and its known faults' witnesses as saved inputs. The
// mutators draw every row by themselves, so seeds need only hold what is rare: a fault often has
// another beside it.
Result<> write_seeds(const Installation& installation, const Setup& setup,
                     const std::filesystem::path& folder);

}  // namespace encfuzz
