// Colour, where it is welcome, and errors.
#pragma once

#include <fmt/color.h>

#include <cstdio>
#include <string>
#include <string_view>

namespace encfuzz {

// The text as it is, unless the stream is a terminal that has colours and NO_COLOR is unset.
std::string coloured(FILE* stream, fmt::terminal_color colour, std::string_view text);

void print_error(std::string_view message);

}  // namespace encfuzz
