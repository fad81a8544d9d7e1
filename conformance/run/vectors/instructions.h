// Cuts a file's vectors into single instructions.
#pragma once

#include <string>
#include <vector>

#include "conformance/observe/observer.h"
#include "conformance/run/vectors/vectors.h"

namespace encfuzz {

struct Excerpt {
  Encoding bytes;    // All that was left, if nobody decodes them.
  std::string text;  // What the file expects, if anything.
  uint32_t line = 0;
  bool claimed = false;
};

// The table gives the lengths, and the oracles do where it has no row. Of equal
// encodings the first is kept.
std::vector<Excerpt> instructions_of(const VectorFile& file, const Observer& observer);

}  // namespace encfuzz
