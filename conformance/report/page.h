// The parts of the HTML pages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "conformance/triage/finding.h"

namespace encfuzz {

// Self-contained. The title begins with `encfuzz`, by which a later run knows the file for its own.
std::string page(std::string_view title, std::string_view body);

std::string escaped_lines(const std::vector<std::string>& lines);
// Nothing, if there are no items.
std::string list_html(std::string_view title, const std::vector<std::string>& items);

// finding_html.cpp. Its id is its anchor.
std::string finding_html(const Finding& finding, bool open);

}  // namespace encfuzz
