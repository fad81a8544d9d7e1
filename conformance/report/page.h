// What every HTML page has.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace encfuzz {

// Self-contained. The title begins with `encfuzz`, by which a later run knows the file for its own.
std::string page(std::string_view title, std::string_view body);

std::string escaped_lines(const std::vector<std::string>& lines);
// Nothing, if there are no items.
std::string list_html(std::string_view title, const std::vector<std::string>& items);

}  // namespace encfuzz
