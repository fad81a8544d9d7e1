#include "conformance/report/json.h"

#include <algorithm>

#include "tables/io/file.h"

namespace encfuzz {
namespace {

constexpr int64_t kMaxNesting = 64;

int64_t nesting_of(std::string_view text) {
  int64_t depth = 0;
  int64_t deepest = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (!in_string && (c == '[' || c == '{')) deepest = std::max(deepest, ++depth);
    if (!in_string && (c == ']' || c == '}')) --depth;
  }
  return deepest;
}

}  // namespace

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Result<Json> read_json(const std::filesystem::path& path) {
  ENCFUZZ_TRY(text, read_text_file(path));
  // Copying a value recurses as deep as it nests.
  if (nesting_of(text) > kMaxNesting)
    return bad_input("{}: not a report: it nests over {} deep", path.string(), kMaxNesting);
  return reading(path, "a report", [&]() -> Result<Json> { return Json::parse(text); });
}

}  // namespace encfuzz
