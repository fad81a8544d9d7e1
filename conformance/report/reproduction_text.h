// A reproduction for a person.
#pragma once

#include <string>

#include "conformance/run/reproduction.h"

namespace encfuzz {

// The bits as a manual draws them, with a letter under each that belongs to a field.
std::string format_diagram(const Target& target, const Input& input);

std::string format_input(const Input& input);
// What each source makes of the input, with marks at what is suspected.
std::string format_views(const Reproduction& reproduction);
// The same for a text: each assembler's bytes or message.
std::string format_assemblies(const Reproduction& reproduction);

// `commands` is the last part, on how to see it without encfuzz.
std::string format_reproduction(const Target& target, const Reproduction& reproduction,
                                std::string_view commands);

}  // namespace encfuzz
