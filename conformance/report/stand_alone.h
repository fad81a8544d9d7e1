// Command lines that show a finding without encfuzz.
#pragma once

#include <string>
#include <vector>

#include "conformance/run/reproduction.h"

namespace encfuzz {

// For a POSIX shell. The oracles' text in them is quoted.
std::vector<std::string> stand_alone_commands(const Setup& setup, const Reproduction& reproduction);

// Those for a finding's example. `encfuzz repro` is the last.
std::vector<std::string> commands_for(const Setup& setup, const Finding& finding);

// That of the first oracle of this family, if any.
const View* view_of(const Setup& setup, const Reproduction& reproduction, std::string_view family);

// llvm-mc's options for the target.
std::string llvm_flags(const Target& target, bool assembling);
// `0x1f`, `0x20` and so on, as the tools read bytes.
std::string byte_list(const Encoding& bytes, std::string_view separator);
std::string shell_quoted(std::string_view text);

}  // namespace encfuzz
