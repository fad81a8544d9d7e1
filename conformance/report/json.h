// JSON as text and as files.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tables/result.h"

namespace encfuzz {

using Json = nlohmann::ordered_json;
using Strings = std::vector<std::string>;

// An oracle's text need not be UTF-8, and must not make the writer fail.
std::string dump(const Json& json, int indent = -1);
Result<Json> read_json(const std::filesystem::path& path);

// For what the JSON library's own exceptions do not cover.
struct WrongShape : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Calls `read`, which may throw on JSON that is not `what`.
template <typename Read>
auto reading(const std::filesystem::path& path, std::string_view what, const Read& read)
    -> decltype(read()) {
  try {
    return read();
  } catch (const Json::exception& error) {
    return bad_input("{}: not {}: {}", path.string(), what, error.what());
  } catch (const WrongShape& error) {
    return bad_input("{}: not {}: {}", path.string(), what, error.what());
  }
}

}  // namespace encfuzz
