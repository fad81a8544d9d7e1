// A Markdown list of the faults that the baselines hold to be real.
#pragma once

#include <map>
#include <string>

#include "conformance/run/setup.h"

namespace encfuzz {

class KnownFaults {
 public:
  void add(Setup& setup);
  // A cause that several targets share stands once, with the first one's commands.
  std::string markdown() const;

 private:
  struct Fault {
    std::vector<std::string> targets;
    std::string summary;
    std::string comment;
    std::vector<std::string> commands;
  };

  // By oracle series; and then by cause.
  std::map<std::string, std::map<std::string, Fault>> faults_;
};

}  // namespace encfuzz
