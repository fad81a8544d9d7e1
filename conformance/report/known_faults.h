// A Markdown list of the faults that the baselines hold to be real.
#pragma once

#include <map>
#include <set>
#include <string>

#include "conformance/run/setup.h"

namespace encfuzz {

class KnownFaults {
 public:
  void add(Setup& setup);
  // Orders each oracle's by rank, and keeps so many. It gives the targets of their examples.
  std::set<std::string> keep_gravest(size_t count);
  void add_commands(const Setup& setup);
  // A cause that several targets share stands once, with the first one's commands.
  std::string markdown() const;

 private:
  struct Fault {
    std::string cause;
    std::vector<std::string> targets;
    std::string summary;
    std::string comment;
    std::optional<Finding> example = {};
    int64_t rows = 0;  // On the first target.
  };

  std::map<std::string, std::vector<Fault>> faults_;  // By oracle series.
  std::map<std::string, size_t> totals_;
};

}  // namespace encfuzz
