// Reading a file of vectors as a user of a target would.
#pragma once

#include "conformance/run/vectors/vectors.h"
#include "tables/hex.h"
#include "tests/support.h"

namespace encfuzz {

inline Result<std::vector<VectorFile>> read_path(const std::string& target,
                                                 const std::filesystem::path& path) {
  return read_vector_files({&path, 1}, must(read_profile(installation().data, target)));
}

// Each vector's hex and texts, or the reason why there are none.
inline std::vector<std::string> vectors_in(const std::string& target, std::string_view content) {
  const Scratch scratch;
  const auto files = read_path(target, scratch.write("file", content));
  if (!files) return {files.error().message};
  if (!files->at(0).skipped.empty()) return {files->at(0).skipped};
  std::vector<std::string> found;
  for (const Vector& vector : files->at(0).vectors) {
    found.push_back(to_hex(vector.bytes));
    for (const std::string& text : vector.texts) found.back().append(" ").append(text);
  }
  return found;
}

}  // namespace encfuzz
