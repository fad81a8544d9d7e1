// Parses a command line, and runs what it asks for.
#pragma once

#include <string>
#include <vector>

#include "cli/commands.h"

namespace encfuzz {

// `words` follow the program's name.
Result<Outcome> run_command_line(const Installation& installation, std::vector<std::string> words);

}  // namespace encfuzz
