// Reading whole files, and writing them so that a reader never sees half of one.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "tables/result.h"

namespace encfuzz {

Result<std::string> read_file(const std::filesystem::path& path);
// As read_file, without a UTF-8 byte-order mark.
Result<std::string> read_text_file(const std::filesystem::path& path);

// Makes missing folders. On failure an earlier file at `path` stays as it was.
Result<> write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace encfuzz
