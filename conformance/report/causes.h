// The faults of several targets, with each cause once.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "conformance/run/report.h"

namespace encfuzz {

struct SharedFault {
  const Finding* finding;  // Of the first target.
  std::vector<std::string> targets;
};

// The new faults or the known ones, in the order in which a maintainer would fix them.
std::vector<SharedFault> faults_by_cause(std::span<const Report> reports, bool known);

}  // namespace encfuzz
