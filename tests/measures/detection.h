// Plants faults one at a time, and sees whether `check` then has a new fault, with the target's
// rules and baselines in force.
#pragma once

#include <string>
#include <vector>

#include "oracle/installation.h"
#include "tests/measures/plants.h"

namespace encfuzz {

struct Trial {
  std::string place;  // `table`, or an oracle.
  Defect defect;
  std::string row;
  std::string setting;
  bool caught;
};

// Up to `rounds` trials of each defect in each place, on rows drawn at random. Only plants that
// change behaviour count. It sets an environment variable, so call it from one thread.
Result<std::vector<Trial>> measure_detection(const Installation& installation,
                                             const std::string& target, size_t rounds,
                                             uint64_t seed);

}  // namespace encfuzz
