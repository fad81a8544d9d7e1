// What a report shows of a finding's witness, so that a reader need not run anything.
#pragma once

#include <string>
#include <vector>

#include "conformance/repro/reproduction.h"

namespace encfuzz {

struct Explanation {
  std::string diagram;
  std::vector<View> views;
  std::vector<std::string> commands;  // `encfuzz repro` is the last.
};

// `batch` has the witness as its first case.
Explanation explain(const Batch& batch, const Finding& finding);

}  // namespace encfuzz
