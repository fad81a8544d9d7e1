// Command lines that show a finding without encfuzz.
#pragma once

#include <string>
#include <vector>

#include "conformance/repro/reproduction.h"

namespace encfuzz {

// For a POSIX shell. The oracles' text in them is quoted.
std::vector<std::string> stand_alone_commands(const Target& target, const Panel& panel,
                                              const Reproduction& reproduction);

// llvm-mc's options for the target.
std::string llvm_flags(const Target& target, bool assembling);
// `0x1f`, `0x20` and so on, as the tools read bytes.
std::string byte_list(const Encoding& bytes, std::string_view separator);
std::string shell_quoted(std::string_view text);

}  // namespace encfuzz
