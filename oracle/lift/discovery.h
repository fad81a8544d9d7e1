// Finds an exemplar, an encoding that decodes cleanly, for as many opcodes as it can.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "oracle/lift/observation.h"

namespace encfuzz {

struct Discovery {
  std::map<uint32_t, std::vector<Observation>> exemplars;  // By opcode; one for each length.
  std::map<uint32_t, std::string> obstacles;               // Why other real opcodes have none.
};

// The result does not depend on the number of probers, each of which gets a thread.
Discovery discover(std::span<Prober> probers, const Table& description, const Wanted& wanted);

}  // namespace encfuzz
