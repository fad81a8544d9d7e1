// The C++ compiler of the machine that encfuzz runs on, and stamps that tell when to run it again.
#pragma once

#include <filesystem>

#include "oracle/command.h"

namespace encfuzz {

// $CXX, or else the first usual one that runs.
Result<Command> find_compiler();
Command user_compile_flags();  // $CXXFLAGS.

// The files that a compiler's -MF file names.
std::vector<std::string> prerequisites_in(const std::filesystem::path& rule_file);

// It changes with any flag or file.
std::string stamp_of(const Command& flags, const std::vector<std::string>& files);

}  // namespace encfuzz
