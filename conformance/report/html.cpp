// The HTML pages. All but the matrix and the map is there without the script.
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "conformance/observe/tokens.h"
#include "conformance/report/assets.h"
#include "conformance/report/causes.h"
#include "conformance/report/escape.h"
#include "conformance/report/formats.h"
#include "conformance/report/notices.h"
#include "conformance/report/page.h"
#include "conformance/report/summary.h"
#include "conformance/report/wording.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kOpcodesShown = 24;
constexpr unsigned kFieldColours = 6;

template <typename Texts>
std::string escaped_list(const Texts& texts, std::string_view separator) {
  return markup_escaped(fmt::to_string(fmt::join(texts, separator)));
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

std::string views_html(const Finding& finding) {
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
        std::ranges::count(finding.words.suspects, view.source) > 0 ? " class=\"suspect\"" : "",
        markup_escaped(view.source));
  html += "</tr>";
  html += line("Status", [](const View& view) {
    return markup_escaped(view.status +
                          (view.length > 0 ? fmt::format(", {} bytes", view.length) : "") +
                          (view.message.empty() ? "" : ": " + view.message));
  });
  html += line("Text", [&](const View& view) {
    return finding.kind() == Kind::decode && !view.text.empty()
               ? marked_text(reference->text, view.text)
               : markup_escaped(view.text);
  });
  html += line("Operands", [](const View& view) {
    return view.opcode.empty()
               ? ""
               : markup_escaped(fmt::format("{} {}", view.opcode, fmt::join(view.operands, " ")));
  });
  html += line("Effects", [](const View& view) { return markup_escaped(view.effects); });
  return html + "</table>";
}

std::string paragraph(std::string_view title, const std::string& text) {
  return text.empty() ? "" : fmt::format("<p><b>{}</b> {}</p>", title, markup_escaped(text));
}

std::string finding_html(const Finding& finding, size_t index, bool open) {
  const Wording& words = finding.words;
  const std::vector<std::string> opcodes = finding.opcodes();
  std::vector<std::string> series;
  series.reserve(finding.reaches.size());
  for (const auto& [name, reach] : finding.reaches) series.push_back(name);
  std::string html = fmt::format(
      R"(<details class="finding {}" id="finding-{}"{}><summary><span class="tag">{}</span> {} <span class="dim">{}</span></summary><pre>{}</pre>)",
      level_of(finding), index, open ? " open" : "", name_of(finding.grade),
      markup_escaped(words.summary), markup_escaped(finding.id),
      escaped_lines(particulars_of(finding)));
  html += paragraph("Cause:", finding.reason);
  if (!finding.verdict.empty())
    html += paragraph(
        "Baseline:",
        finding.verdict + (finding.comment == finding.reason ? "" : ". " + finding.comment));
  html += diagram_html(words.diagram) + views_html(finding);
  for (const std::string& command : words.commands)
    html += fmt::format(
        R"(<div class="command"><button type="button" class="copy">Copy</button><code>{}</code></div>)",
        markup_escaped(command));
  const auto some = std::span(opcodes).first(std::min(kOpcodesShown, opcodes.size()));
  return html +
         fmt::format(
             R"(<p class="dim">{} in {}, on {}{} <button type="button" class="rows">Show in the matrix</button></p></details>)"
             "\n",
             counted(finding.count, "case"), escaped_list(series, " and "), escaped_list(some, " "),
             some.size() < opcodes.size() ? " ..." : "");
}

std::string findings_html(const Report& report, std::string_view title, std::string_view level) {
  std::string html;
  size_t count = 0;
  for (size_t i = 0; i < report.findings.size(); ++i)
    if (const Finding& finding = report.findings[i]; level_of(finding) == level)
      html += finding_html(finding, i, ++count == 1 && finding.is_new_fault());
  return html.empty() ? "" : fmt::format("<h2>{} ({})</h2>\n{}", title, count, html);
}

std::string_view independence_of(const Report& report, const Identity& source) {
  const std::string_view origin = cut(report.origin, " ").first;
  if (source.family.empty()) return "yes";
  if (source.family == origin) return "no: the table was lifted from it";
  return source.lineage() == origin ? "weakly: it descends from the table's origin" : "yes";
}

// A source confirms a row if it accepts the row's encodings, and is not suspected of misreading
// them.
std::string sources_html(const Report& report) {
  constexpr KindSet misreading =
      bit_of(Kind::length) | bit_of(Kind::validity) | bit_of(Kind::decode);
  std::set<std::pair<std::string_view, std::string>> doubted;
  for (const Finding& finding : report.findings)
    if (is_fault(finding.grade) && (finding.kinds & misreading) != 0)
      for (const std::string& opcode : finding.opcodes())
        for (const std::string& suspect : finding.words.suspects) doubted.emplace(suspect, opcode);
  std::map<std::string_view, size_t> confirmed;
  for (size_t row = 0; row < report.labels.size(); ++row)
    for (const std::string_view source : report.accepting(row))
      if (!doubted.contains({source, report.labels[row].name})) ++confirmed[source];
  std::vector<Identity> sources = report.participants.oracles;
  for (const Participants::Witness& witness : report.participants.witnesses)
    sources.push_back({.label = witness.name});
  std::string html =
      "<table><tr><th>Source</th><th>Version</th><th>Independent of the table</th><th>Rows that it "
      "confirms</th></tr>";
  for (const Identity& source : sources)
    html += fmt::format(R"(<tr><td>{}</td><td>{}</td><td>{}</td><td class="number">{}</td></tr>)",
                        markup_escaped(source.label), markup_escaped(source.full_version()),
                        independence_of(report, source),
                        report.map_bits.empty() || !report.verdicts.empty()
                            ? ""
                            : std::to_string(confirmed[source.label]));
  return html + "</table>";
}

std::string coverage_html(const Report& report) {
  std::string html =
      "<h2>What was checked</h2>\n<div class=\"beside\"><table><tr><th>Check</th><th>Rows "
      "checked</th><th>Not checked</th></tr>";
  const Report::Counts& counts = report.counts;
  for (size_t kind = 0; kind < kKindNames.size(); ++kind)
    html += fmt::format(
        R"(<tr><td>{}</td><td class="number">{}</td><td class="number">{}</td></tr>)",
        kKindNames[kind], counts.checked[kind], counts.described - counts.checked[kind]);
  html += "</table><div>" + sources_html(report) + "<ul>";
  for (const std::string& remark : remarks_of(report))
    html += fmt::format("<li>{}</li>", markup_escaped(remark));
  return html + "</ul></div></div>\n";
}

std::string causes_html(std::span<const Report> reports, std::string_view title, bool known) {
  std::string html;
  for (const SharedFault& fault : faults_by_cause(reports, known)) {
    html += fmt::format("<li>{} <span class=\"dim\">{}</span>",
                        markup_escaped(fault.finding->words.summary),
                        markup_escaped(fault.finding->id));
    for (const std::string& target : fault.targets)
      html += fmt::format(R"( <a href="{}/report.html">{}</a>)", url_escaped(target),
                          markup_escaped(target));
    html += "</li>\n";
  }
  return html.empty() ? "" : fmt::format("<h2>{}</h2>\n<ol>\n{}</ol>\n", title, html);
}

std::string verdict_class(size_t new_faults) { return new_faults > 0 ? "failed" : "passed"; }

}  // namespace

std::string html_report(const Report& report) {
  std::string body = fmt::format(
      "<header class=\"{}\"><h1>{}: {}</h1><p>{} known, {} notes, {} fixed since the baseline. "
      "{}.</p></header>\n",
      verdict_class(report.count_faults(false)), markup_escaped(report.target), verdict_of(report),
      report.count_faults(true), count_notes(report), report.fixed.size(),
      markup_escaped(scope_of(report)));
  body += findings_html(report, "New faults", "new");
  std::vector<std::string> fixed(report.fixed.size());
  std::ranges::transform(report.fixed, fixed.begin(), fixed_line);
  body += list_html("Fixed since the baseline", fixed);
  body += kReportMatrix;
  body += coverage_html(report);
  body += findings_html(report, "Known faults", "known");
  body += findings_html(report, "Notes", "note");
  body += fmt::format(
      "<script type=\"application/json\" id=\"data\">{}</script>\n<script "
      "type=\"module\">\n{}</script>\n",
      matrix_json(report), kReportScript);
  return page("encfuzz: " + report.target, body);
}

std::string html_index(std::span<const Report> reports) {
  std::vector<const Report*> order;
  order.reserve(reports.size());
  for (const Report& report : reports) order.push_back(&report);
  std::ranges::stable_partition(
      order, [](const Report* report) { return report->count_faults(false) > 0; });
  size_t faults = 0;
  std::string rows;
  for (const Report* report : order) {
    faults += report->count_faults(false);
    rows += fmt::format(
        R"(<tr><td><a href="{}/report.html">{}</a></td><td class="{}">{}</td><td class="number">{}</td><td class="number">{}</td><td class="number">{}</td><td>{}</td></tr>)"
        "\n",
        url_escaped(report->target), markup_escaped(report->target),
        report->participants.oracles.empty() ? "dim" : verdict_class(report->count_faults(false)),
        verdict_of(*report), report->count_faults(true), count_notes(*report), report->fixed.size(),
        markup_escaped(scope_of(*report)));
  }
  return page("encfuzz",
              fmt::format("<header class=\"{}\"><h1>encfuzz: {} "
                          "new</h1></header>\n<table><tr><th>Target</th><th>Verdict</th><th>Known</"
                          "th><th>Notes</th><th>Fixed</th><th>Run</th></tr>\n{}</table>\n",
                          verdict_class(faults),
                          faults == 1 ? "1 fault is"
                                      : fmt::format("{} faults are",
                                                    faults == 0 ? "no" : std::to_string(faults)),
                          rows) +
                  causes_html(reports, "New faults, by cause", false) +
                  causes_html(reports, "Known faults, by cause", true));
}

}  // namespace encfuzz
