// The HTML pages. All but the matrix and the map is there without the script.
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "conformance/report/assets.h"
#include "conformance/report/escape.h"
#include "conformance/report/formats.h"
#include "conformance/report/summary.h"
#include "conformance/text/tokens.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

constexpr size_t kOpcodesShown = 24;
constexpr unsigned kFieldColours = 6;

template <typename Texts>
std::string escaped_list(const Texts& texts, std::string_view separator) {
  return markup_escaped(fmt::to_string(fmt::join(texts, separator)));
}

std::string page(std::string_view title, std::string_view body) {
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>{}</title>\n<style>\n{}</style>\n</head>\n<body>\n{}</body>\n</html>\n",
      markup_escaped(title), kReportStyle, body);
}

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

// With the first token marked that differs from `expected`'s.
std::string marked_text(std::string_view expected, std::string_view text) {
  const std::vector<Token> tokens = tokenise(text);
  const std::vector<Token> others = tokenise(expected);
  const auto differing = std::ranges::mismatch(others, tokens, same_token).in2;
  if (differing == tokens.end()) return markup_escaped(text);
  const size_t at = differing->text.data() - text.data();
  return fmt::format("{}<mark>{}</mark>{}", markup_escaped(text.substr(0, at)),
                     markup_escaped(differing->text),
                     markup_escaped(text.substr(at + differing->text.size())));
}

std::string views_html(const StoredFinding& finding) {
  using View = StoredFinding::View;
  if (std::ranges::all_of(finding.views,
                          [](const View& view) { return view.status == "not checked"; }))
    return "";
  const auto reference =
      std::ranges::find_if(finding.views, [](const View& view) { return !view.text.empty(); });
  const auto line = [&](std::string_view title, const auto& cell) {
    std::string cells;
    for (const View& view : finding.views) cells += fmt::format("<td>{}</td>", cell(view));
    return cells.size() == finding.views.size() * std::string_view("<td></td>").size()
               ? ""
               : fmt::format("<tr><th>{}</th>{}</tr>", title, cells);
  };
  std::string html = "<table class=\"views\"><tr><th></th>";
  for (const View& view : finding.views)
    html += fmt::format(
        "<th{}>{}</th>",
        std::ranges::count(finding.suspects, view.source) > 0 ? " class=\"suspect\"" : "",
        markup_escaped(view.source));
  html += "</tr>";
  html += line("Status", [](const View& view) {
    return markup_escaped(view.status +
                          (view.length > 0 ? fmt::format(", {} bytes", view.length) : "") +
                          (view.message.empty() ? "" : ": " + view.message));
  });
  html += line("Text", [&](const View& view) {
    return finding.kind == "decode" && !view.text.empty() ? marked_text(reference->text, view.text)
                                                          : markup_escaped(view.text);
  });
  html += line("Operands", [](const View& view) { return markup_escaped(view.instruction); });
  html += line("Effects", [](const View& view) { return markup_escaped(view.effects); });
  return html + "</table>";
}

std::string paragraph(std::string_view title, const std::string& text) {
  return text.empty() ? "" : fmt::format("<p><b>{}</b> {}</p>", title, markup_escaped(text));
}

std::string finding_html(const StoredFinding& finding, size_t index, bool open) {
  const char* level = !finding.fault ? "note" : finding.known ? "known" : "new";
  std::string html = fmt::format(
      R"(<details class="finding {}" id="finding-{}"{}><summary><span class="tag">{}</span> {} <span class="dim">{}{}</span></summary><p><code>{}</code> <code>{}</code> {}</p>)",
      level, index, open ? " open" : "", markup_escaped(finding.grade),
      markup_escaped(finding.summary), markup_escaped(finding.id),
      finding.opcodes.size() > 1 ? fmt::format(", {} opcodes", finding.opcodes.size()) : "",
      markup_escaped(finding.opcode), markup_escaped(finding.input),
      markup_escaped(finding.detail));
  html += paragraph("Cause:", finding.reason);
  if (finding.fault)
    html += paragraph(
        "Suspect:", fmt::format("{}{}", fmt::join(finding.suspects, ", "),
                                finding.evidence == finding.reason ? "" : "; " + finding.evidence));
  if (!finding.verdict.empty())
    html += paragraph(
        "Baseline:",
        finding.verdict + (finding.comment == finding.reason ? "" : ". " + finding.comment));
  html += paragraph("A known cause, new on:", fmt::to_string(fmt::join(finding.new_opcodes, " ")));
  html += diagram_html(finding.diagram) + views_html(finding);
  for (const std::string& command : finding.commands)
    html += fmt::format(
        R"(<div class="command"><button type="button" class="copy">Copy</button><code>{}</code></div>)",
        markup_escaped(command));
  const auto some =
      std::span(finding.opcodes).first(std::min(kOpcodesShown, finding.opcodes.size()));
  return html +
         fmt::format(
             R"(<p class="dim">{} in {}, on {}{} <button type="button" class="rows">Show in the matrix</button></p></details>)"
             "\n",
             counted(finding.count, "case"), escaped_list(finding.series, " and "),
             escaped_list(some, " "), some.size() < finding.opcodes.size() ? " ..." : "");
}

std::string findings_html(const StoredReport& report, std::string_view title, bool fault,
                          bool known) {
  std::string html;
  for (size_t i = 0; i < report.findings.size(); ++i)
    if (const StoredFinding& finding = report.findings[i];
        finding.fault == fault && (!fault || finding.known == known))
      html += finding_html(finding, i, finding.is_new_fault() && html.empty());
  return html.empty()
             ? ""
             : fmt::format("<h2>{} ({})</h2>\n{}", title, report.count(fault, known), html);
}

std::string list_html(std::string_view title, const std::vector<std::string>& items) {
  std::string html;
  for (const std::string& item : items) html += fmt::format("<li>{}</li>", markup_escaped(item));
  return html.empty() ? "" : fmt::format("<h2>{}</h2>\n<ul>{}</ul>\n", title, html);
}

std::string_view independence_of(const StoredReport& report, std::string_view source) {
  if (!report.origin.empty() && source.starts_with(cut(report.origin, " ").first))
    return "no: the table was lifted from it";
  if (source.starts_with("capstone") && report.origin.starts_with("llvm"))
    return "weakly: it descends from LLVM";
  return "yes";
}

// A source confirms a row if it accepts the row's encodings, and is not suspected of misreading
// them.
std::string sources_html(const StoredReport& report) {
  std::set<std::pair<std::string_view, std::string_view>> doubted;
  for (const StoredFinding& finding : report.findings)
    if (finding.fault &&
        (finding.kind == "length" || finding.kind == "validity" || finding.kind == "decode"))
      for (const std::string& suspect : finding.suspects)
        for (const std::string& opcode : finding.opcodes) doubted.emplace(suspect, opcode);
  std::map<std::string_view, size_t> confirmed;
  for (const StoredReport::Row& row : report.rows)
    for (const std::string_view source : split(row.accepted, "|"))
      if (!doubted.contains({source, row.name})) ++confirmed[source];
  auto sources = report.oracles;
  for (const std::string& witness : report.witnesses) sources.emplace_back(witness, "");
  std::string html =
      "<table><tr><th>Source</th><th>Version</th><th>Independent of the table</th><th>Rows that it "
      "confirms</th></tr>";
  for (const auto& [name, version] : sources)
    html +=
        fmt::format(R"(<tr><td>{}</td><td>{}</td><td>{}</td><td class="number">{}</td></tr>)",
                    markup_escaped(name), markup_escaped(version), independence_of(report, name),
                    report.map_bits.empty() ? "" : std::to_string(confirmed[name]));
  return html + "</table>";
}

std::string coverage_html(const StoredReport& report) {
  std::string html =
      "<h2>What was checked</h2>\n<div class=\"beside\"><table><tr><th>Check</th><th>Rows "
      "checked</th><th>Not checked</th></tr>";
  for (const StoredReport::Check& check : report.checks)
    html +=
        fmt::format(R"(<tr><td>{}</td><td class="number">{}</td><td class="number">{}</td></tr>)",
                    markup_escaped(check.kind), check.checked, check.not_checked);
  html += "</table><div>" + sources_html(report) + "<ul>";
  for (const std::string& notice : report.notices)
    html += fmt::format("<li>{}</li>", markup_escaped(notice));
  return html + "</ul></div></div>\n";
}

std::string verdict_class(size_t new_faults) { return new_faults > 0 ? "failed" : "passed"; }

}  // namespace

std::string html_report(const StoredReport& report) {
  std::string body = fmt::format(
      "<header class=\"{}\"><h1>{}: {}</h1><p>{} known, {} notes, {} fixed since the baseline. "
      "{}.</p></header>\n",
      verdict_class(report.count(true, false)), markup_escaped(report.target), report.verdict(),
      report.count(true, true), report.count(false, true), report.fixed.size(),
      markup_escaped(report.scope()));
  body += findings_html(report, "New faults", true, false);
  body += list_html("Fixed since the baseline", report.fixed);
  body += kReportMatrix;
  body += coverage_html(report);
  body += findings_html(report, "Known faults", true, true);
  body += findings_html(report, "Notes", false, true);
  body += fmt::format(
      "<script type=\"application/json\" id=\"data\">{}</script>\n<script "
      "type=\"module\">\n{}</script>\n",
      matrix_json(report), kReportScript);
  return page("encfuzz: " + report.target, body);
}

std::string html_index(std::span<const StoredReport> reports) {
  std::vector<const StoredReport*> order;
  order.reserve(reports.size());
  for (const StoredReport& report : reports) order.push_back(&report);
  std::ranges::stable_partition(
      order, [](const StoredReport* report) { return report->count(true, false) > 0; });
  size_t faults = 0;
  std::string rows;
  for (const StoredReport* report : order) {
    faults += report->count(true, false);
    rows += fmt::format(
        R"(<tr><td><a href="{}/report.html">{}</a></td><td class="{}">{}</td><td class="number">{}</td><td class="number">{}</td><td class="number">{}</td><td>{}</td></tr>)"
        "\n",
        url_escaped(report->target), markup_escaped(report->target),
        report->oracles.empty() ? "dim" : verdict_class(report->count(true, false)),
        report->verdict(), report->count(true, true), report->count(false, true),
        report->fixed.size(), markup_escaped(report->scope()));
  }
  return page("encfuzz",
              fmt::format("<header class=\"{}\"><h1>encfuzz: {} "
                          "new</h1></header>\n<table><tr><th>Target</th><th>Verdict</th><th>Known</"
                          "th><th>Notes</th><th>Fixed</th><th>Run</th></tr>\n{}</table>\n",
                          verdict_class(faults),
                          faults == 1 ? "1 fault is"
                                      : fmt::format("{} faults are",
                                                    faults == 0 ? "no" : std::to_string(faults)),
                          rows));
}

}  // namespace encfuzz
