// Keeps text from tables and oracles literal in each format.
#pragma once

#include <string>
#include <string_view>

namespace encfuzz {

// What is not printable becomes `?`, but for tabs and the ends of lines.
std::string printable_lines(std::string_view text);
// The same for HTML, in text or in a quoted attribute.
std::string markup_escaped(std::string_view text);
// One line, also for a table's cell.
std::string markdown_escaped(std::string_view text);
// For a title, in which backticks enclose code.
std::string title_html(std::string_view title);
std::string markdown_title(std::string_view title);
// A Markdown code block.
std::string fenced(const std::string& text);
// One part of a relative URL.
std::string url_escaped(std::string_view text);

}  // namespace encfuzz
