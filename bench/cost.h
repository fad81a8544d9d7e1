// What a piece of work or a command costs, in seconds and memory.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "tables/result.h"

namespace encfuzz {

struct Cost {
  double cpu() const { return own + workers_user + workers_system; }
  Cost& operator+=(const Cost& other);

  double own = 0;  // This process's CPU time.
  // Only of workers that have ended by the time that the work returns.
  double workers_user = 0;
  double workers_system = 0;
  double wall = 0;
  double megabytes = 0;  // For a command: the peak of its largest process.
};

Result<Cost> cost_of(const std::function<Result<>()>& work);
// With the processes that it leaves behind. It may find faults, but must not fail. Its program is
// the one beside this, if there is one.
Result<Cost> cost_of_command(std::vector<std::string> arguments,
                             const std::filesystem::path& output = "/dev/null");

}  // namespace encfuzz
