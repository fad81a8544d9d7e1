// One finding on a page.
#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/report/escape.h"
#include "conformance/report/page.h"
#include "conformance/report/phrases.h"
#include "conformance/report/summary.h"
#include "conformance/report/wording.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr unsigned kFieldColours = 6;

std::string field_class(char label) {
  return std::isalpha(static_cast<unsigned char>(label)) != 0
             ? fmt::format("f{}", label % kFieldColours)
             : "fixed";
}

// A line of bits has a line of labels below it, and the legend's lines begin with those labels.
std::string diagram_html(std::string_view diagram) {
  const std::vector<std::string_view> lines = split(diagram, "\n");
  std::string html;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::vector<std::string_view> words = split(lines[i], " ");
    const std::vector<std::string_view> labels =
        split(i + 1 < lines.size() ? lines[i + 1] : "", " ");
    if (lines[i].find_first_not_of("01 ") == std::string_view::npos &&
        words.size() == labels.size()) {
      html += "<div class=\"bits\">";
      for (size_t n = 0; n < words.size(); ++n)
        html += fmt::format(R"(<span class="{}">{}<br>{}</span>)", field_class(labels[n][0]),
                            words[n], markup_escaped(labels[n]));
      html += "</div>";
      ++i;
    } else if (words.size() > 1 && words[0].size() == 1) {
      html += fmt::format(R"(<pre><span class="{}"> {} </span>{}</pre>)", field_class(words[0][0]),
                          markup_escaped(words[0]), markup_escaped(trim(lines[i]).substr(1)));
    } else {
      html += fmt::format("<pre>{}</pre>", markup_escaped(lines[i]));
    }
  }
  return html;
}

std::string views_html(const Finding& finding) {
  if (std::ranges::all_of(finding.views,
                          [](const View& view) { return view.status == "not checked"; }))
    return "";
  const auto line = [&](std::string_view title, const auto& cell) {
    std::string cells;
    for (const View& view : finding.views) cells += fmt::format("<td>{}</td>", cell(view));
    return cells.size() == finding.views.size() * std::string_view("<td></td>").size()
               ? ""
               : fmt::format("<tr><th>{}</th>{}</tr>", title, cells);
  };
  std::string html = "<div class=\"wide\"><table class=\"views\"><tr><th></th>";
  for (const View& view : finding.views)
    html += fmt::format(
        "<th{}>{}</th>",
        std::ranges::count(finding.words.suspects, view.source) > 0 ? " class=\"suspect\"" : "",
        markup_escaped(view.source));
  html += "</tr>";
  html += line("Status", [](const View& view) {
    return markup_escaped(view.status +
                          (view.length > 0 ? fmt::format(", {} bytes", view.length) : "") +
                          (view.message.empty() ? "" : ": " + view.message));
  });
  html += line("Bytes", [](const View& view) { return markup_escaped(view.bytes); });
  html += line("Text", [&](const View& view) {
    const std::string_view piece = differing_piece(finding, view);
    if (piece.empty()) return markup_escaped(view.text);
    const size_t at = piece.data() - view.text.data();
    return fmt::format("{}<mark>{}</mark>{}", markup_escaped(view.text.substr(0, at)),
                       markup_escaped(piece), markup_escaped(view.text.substr(at + piece.size())));
  });
  html += line("Operands", [](const View& view) {
    return view.opcode.empty()
               ? ""
               : markup_escaped(fmt::format("{} {}", view.opcode, fmt::join(view.operands, " ")));
  });
  html += line("Effects", [](const View& view) { return markup_escaped(view.effects); });
  return html + "</table></div>";
}

std::string paragraph(std::string_view title, const std::string& text) {
  return text.empty() ? "" : fmt::format("<p><b>{}</b> {}</p>", title, title_html(text));
}

}  // namespace

std::string finding_html(const Finding& finding, bool open) {
  const Wording& words = finding.words;
  std::string html = fmt::format(
      R"(<details class="finding {0}" id="{1}"{2}><summary><span class="tag">{3}</span> {4} <a class="dim" href="#{1}">{1}</a></summary><pre>{5}</pre>)",
      level_of(finding), markup_escaped(finding.id), open ? " open" : "", name_of(finding.grade),
      title_html(words.summary), escaped_lines(particulars_of(finding)));
  html += paragraph("Cause:", finding.reason);
  if (!finding.verdict.empty())
    html += paragraph(
        "Baseline:",
        finding.verdict + (finding.comment == finding.reason ? "" : ". " + finding.comment));
  html += diagram_html(words.diagram) + views_html(finding);
  for (size_t i = 0; i < words.commands.size(); ++i) {
    html += fmt::format(
        R"(<div class="command"><button type="button" class="copy" aria-label="Copy the command" aria-live="polite">Copy</button><code>{}</code></div>)",
        markup_escaped(words.commands[i]));
    if (i < words.outputs.size())
      html += fmt::format(R"(<pre class="dim">{}</pre>)", markup_escaped(words.outputs[i]));
  }
  if (!words.unproven.empty())
    html += paragraph("No other command shows it:", words.unproven + ".");
  std::vector<std::string> series;
  series.reserve(finding.reaches.size());
  for (const auto& [name, reach] : finding.reaches) series.push_back(name);
  return html +
         fmt::format(
             R"(<p class="dim">{} in {}, on {} <a class="rows" href="#of={}">Show in the matrix</a></p></details>)"
             "\n",
             counted(finding.count, "case"),
             markup_escaped(fmt::to_string(fmt::join(series, " and "))),
             markup_escaped(some_of(finding.opcodes())), url_escaped(finding.id));
}

}  // namespace encfuzz
