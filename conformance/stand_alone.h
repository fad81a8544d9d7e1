// Ways to show a finding without encfuzz: command lines, a lit test, a cstest case.
#pragma once

#include <string>
#include <vector>

#include "conformance/reproduction.h"

namespace encfuzz {

// For a POSIX shell. The oracles' text in them is quoted.
std::vector<std::string> stand_alone_commands(const Target& target, const Panel& panel,
                                              const Reproduction& reproduction);

// Each test expects the right behaviour where encfuzz knows it, and so fails until the fault is
// fixed.
Result<std::string> lit_test(const Target& target, const Reproduction& reproduction);
Result<std::string> cstest_case(const Target& target, const Reproduction& reproduction);

std::string shell_quoted(std::string_view text);

}  // namespace encfuzz
