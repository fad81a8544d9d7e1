// Finds the comment at the end of a line of bytes, in the marks of any assembler or language.
#pragma once

#include <string_view>

namespace encfuzz {

// What is before it, trimmed. A semicolon between bytes, as in `0x33; 0x05`, is left in, for
// the caller to refuse.
std::string_view without_comment(std::string_view line);

}  // namespace encfuzz
