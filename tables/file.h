// Reading whole files, and writing them so that a reader never sees half of one.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tables/result.h"

namespace encfuzz {

Result<std::string> read_file(const std::filesystem::path& path);
// As read_file, without a UTF-8 byte-order mark.
Result<std::string> read_text_file(const std::filesystem::path& path);

// The regular files in a folder, sorted; none if it cannot be read. Drafts of write_file are left
// out.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

Result<> make_folder(const std::filesystem::path& path);

// Makes missing folders. On failure an earlier file at `path` stays as it was.
Result<> write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace encfuzz
