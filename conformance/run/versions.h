// Which of the installed versions of an oracle have a fault.
#pragma once

#include "conformance/run/reproduction.h"

namespace encfuzz {

struct VersionTrial {
  std::string name;               // The product and the version.
  std::optional<View> view = {};  // Nothing if it lacks the target.
  bool has_fault = false;
};

// The run's own `oracle`, and then each other built-in one of its product in its place.
Result<std::vector<VersionTrial>> try_versions(const Setup& setup, const Finding& fault,
                                               size_t oracle);

}  // namespace encfuzz
