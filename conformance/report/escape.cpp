#include "conformance/report/escape.h"

#include <fmt/format.h>

#include "tables/io/text.h"

namespace encfuzz {

std::string markup_escaped(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const char c = text[0];
    const Character character = first_character(text);
    if (std::string_view("&<>\"'").contains(c)) {
      escaped += c == '&'   ? "&amp;"
                 : c == '<' ? "&lt;"
                 : c == '>' ? "&gt;"
                 : c == '"' ? "&quot;"
                            : "&#39;";
    } else {
      escaped +=
          character.printable || c == '\n' || c == '\t' ? text.substr(0, character.size) : "?";
    }
    text.remove_prefix(character.size);
  }
  return escaped;
}

std::string markdown_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text, 400)) {
    if (c == '<' || c == '>' || c == '&') {
      escaped += markup_escaped({&c, 1});
      continue;
    }
    if (std::string_view("\\`*_[]|#~!$@").contains(c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

// A fence longer than any run of backticks in the text keeps all of it literal.
std::string fenced(const std::string& text) {
  std::string fence = "```";
  while (text.contains(fence)) fence += '`';
  return fmt::format("{}\n{}{}\n", fence, text, fence);
}

std::string url_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    escaped += std::isalnum(byte) != 0 || std::string_view("-._").contains(c)
                   ? std::string(1, c)
                   : fmt::format("%{:02X}", byte);
  }
  return escaped;
}

}  // namespace encfuzz
