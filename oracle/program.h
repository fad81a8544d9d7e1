// Runs a tool to its end.
#pragma once

#include <string>
#include <vector>

#include "tables/result.h"

namespace encfuzz {

// Gives its standard output. The error of one that fails has what it wrote to standard error.
Result<std::string> run_program(const std::vector<std::string>& command);

}  // namespace encfuzz
