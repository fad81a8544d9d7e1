#include "conformance/report/page.h"

#include <fmt/format.h>

#include "conformance/report/assets.h"
#include "conformance/report/escape.h"

namespace encfuzz {

std::string escaped_lines(const std::vector<std::string>& lines) {
  std::string html;
  for (const std::string& line : lines) html.append(markup_escaped(line)).append("\n");
  return html;
}

std::string page(std::string_view title, std::string_view body) {
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>{}</title>\n<style>\n{}</style>\n</head>\n<body>\n{}</body>\n</html>\n",
      markup_escaped(title), kReportStyle, body);
}

std::string list_html(std::string_view title, const std::vector<std::string>& items) {
  std::string html;
  for (const std::string& item : items) html += fmt::format("<li>{}</li>", markup_escaped(item));
  return html.empty() ? "" : fmt::format("<h2>{}</h2>\n<ul>{}</ul>\n", title, html);
}

}  // namespace encfuzz
