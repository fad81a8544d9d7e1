// A reproduction for a person: on a terminal, or as a bug report.
#pragma once

#include <span>
#include <string>

#include "conformance/run/reproduction.h"

namespace encfuzz {

// The bits as a manual draws them, with a letter under each that belongs to a field.
std::string format_diagram(const Target& target, const Input& input);

std::string format_reproduction(const Target& target, const Reproduction& reproduction,
                                std::span<const std::string> commands);

// Markdown.
std::string format_bug_report(const Setup& setup, const Reproduction& reproduction,
                              std::span<const std::string> commands);

}  // namespace encfuzz
