#include "conformance/report/escape.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "tables/io/text.h"

namespace encfuzz {

std::string printable_lines(std::string_view text) {
  std::string safe;
  for (Character each; !text.empty(); text.remove_prefix(each.size)) {
    each = first_character(text);
    safe += each.printable || text[0] == '\n' || text[0] == '\t' ? text.substr(0, each.size) : "?";
  }
  return safe;
}

std::string markup_escaped(std::string_view text) {
  constexpr std::string_view marks = "&<>\"'";
  constexpr std::array entities = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string escaped;
  for (const char& c : printable_lines(text))
    escaped += marks.contains(c) ? entities[marks.find(c)] : std::string_view(&c, 1);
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

namespace {

// An odd backtick is the oracle's own, and then none can be trusted to enclose anything.
template <typename Plain, typename Code>
std::string with_code(std::string_view title, const Plain& plain, const Code& code) {
  if (std::ranges::count(title, '`') % 2 != 0) return plain(title);
  std::string text;
  for (bool inside = false; !title.empty(); inside = !inside) {
    const auto [piece, rest] = cut(title, "`");
    if (!piece.empty()) text += inside ? code(piece) : plain(piece);
    title = rest;
  }
  return text;
}

}  // namespace

std::string title_html(std::string_view title) {
  return with_code(title, markup_escaped, [](std::string_view code) {
    return "<code>" + markup_escaped(code) + "</code>";
  });
}

std::string markdown_title(std::string_view title) {
  // Escaping trims, and a piece's spaces part it from the code beside it.
  const auto plain = [](std::string_view piece) {
    return fmt::format("{}{}{}", piece.starts_with(' ') ? " " : "", markdown_escaped(trim(piece)),
                       piece.ends_with(' ') && !trim(piece).empty() ? " " : "");
  };
  return with_code(title, plain,
                   [](std::string_view code) { return "`" + printable(code, 400) + "`"; });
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
