// The short stand-alone programs, for what no tool of an oracle's own prints.
#pragma once

#include "conformance/report/demonstration.h"

namespace encfuzz {

// C++ for LLVM, and C for Capstone and Zydis.
Result<std::string> show_source(const Profile& profile, const Identity& oracle);
Command show_arguments(const Profile& usual, std::string_view product, const Step& step);

// `encfuzz program`, which builds and runs it.
std::string show_command(const Profile& profile, const std::string& oracle, const Step& step);

// The same for someone without encfuzz, who has saved the source under this name.
std::string show_file_name(std::string_view product);
std::string show_recipe(const Profile& profile, const Identity& oracle, const Step& step);

}  // namespace encfuzz
