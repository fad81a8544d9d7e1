// Reads a text file that may be compressed, as the larger specifications often are.
#pragma once

#include <filesystem>
#include <string>

#include "tables/result.h"

namespace encfuzz {

// As read_text_file, but decompresses xz.
Result<std::string> read_text_or_xz(const std::filesystem::path& path);

}  // namespace encfuzz
