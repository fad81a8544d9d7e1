// JSON as text and as files.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "tables/result.h"

namespace encfuzz {

using Json = nlohmann::ordered_json;

// An oracle's text need not be UTF-8, and must not make the writer fail.
std::string dump(const Json& json, int indent = -1);
Result<Json> read_json(const std::filesystem::path& path);

}  // namespace encfuzz
