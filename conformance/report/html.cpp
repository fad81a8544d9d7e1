// A target's page. All but the matrix and the map is there without the script.
#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/report/assets.h"
#include "conformance/report/conformance.h"
#include "conformance/report/escape.h"
#include "conformance/report/formats.h"
#include "conformance/report/notices.h"
#include "conformance/report/page.h"
#include "conformance/report/phrases.h"
#include "conformance/report/summary.h"

namespace encfuzz {
namespace {

// By Kind: what a row or a run lacks where that check does not run.
constexpr std::array<std::string_view, kKindNames.size()> kWhyNotChecked = {
    "No case of the row reached an oracle.",
    "It takes a case of the row that an oracle decodes.",
    "It takes an oracle that decodes, and answers for the row.",
    "It takes a case of the row that an oracle decodes, with its opcode or text.",
    "It takes an oracle that encodes the row without a fixup, and a case that it decodes cleanly.",
    "It takes an oracle that assembles the row's text without a fixup.",
    "It takes an oracle that describes the row's opcode.",
    "It takes two oracles that both decode the row cleanly and tell of its effects.",
    "It takes an oracle that can vary features, a row with some to vary, and text that assembles.",
    "It takes an oracle that gives structured operands, and decodes the row.",
    "It takes an oracle that assembles to bytes, and one that prints the row.",
    "It takes an emulator that runs the row."};

constexpr std::string_view kCountHeads =
    R"(<th class="number">Conform</th><th class="number">With a fault</th><th class="number">Lacking</th><th class="number">Not checked</th>)";

std::string count_cells(const Conformance::Counts& counts) {
  std::string html;
  for (const Conformity each :
       {Conformity::conforms, Conformity::faulty, Conformity::lacking, Conformity::not_checked})
    html += fmt::format(R"(<td class="number">{}</td>)", counts.of(each));
  return html;
}

std::string oracle_html(const Identity& oracle, const Conformance::OfOracle& its) {
  std::string bar;
  for (const auto& [each, level] : {std::pair{Conformity::conforms, "clean"},
                                    {Conformity::faulty, "known"},
                                    {Conformity::lacking, "note"},
                                    {Conformity::not_checked, "unchecked"}})
    bar += fmt::format(R"(<span class="{}" style="flex:{}"></span>)", level, its.all.of(each));
  std::vector<std::string> parts = {
      fmt::format("<b>{}</b> conform", its.all.of(Conformity::conforms)),
      fmt::format("<b>{}</b> have a fault", its.all.of(Conformity::faulty))};
  if (its.disputed > 0) parts.back() += fmt::format(" ({} may be the other side's)", its.disputed);
  if (its.all.of(Conformity::lacking) > 0)
    parts.push_back(
        fmt::format("<b>{}</b> are of extensions that it lacks", its.all.of(Conformity::lacking)));
  parts.push_back(fmt::format("<b>{}</b> were not checked", its.all.of(Conformity::not_checked)));
  std::vector<std::string> sources;
  sources.reserve(its.confirmed_by.size());
  for (const auto& [name, count] : its.confirmed_by)
    sources.push_back(fmt::format("{} confirms {}", markup_escaped(name), count));
  std::string html = fmt::format(
      R"(<section class="oracle"><h2>{} {}</h2><div class="bar">{}</div><p>{}.</p><p class="dim">{}.</p>)",
      markup_escaped(oracle.label), markup_escaped(oracle.full_version()), bar,
      fmt::join(parts, ", "),
      sources.empty() ? "No source of another lineage confirms any"
                      : fmt::format("Of those that conform, {}", fmt::join(sources, ", ")));
  if (its.by_extension.size() > 1) {
    html += fmt::format(
        R"(<details><summary>By extension</summary><div class="wide"><table><tr><th>Extension</th>{}</tr>)",
        kCountHeads);
    for (const auto& [name, counts] : its.by_extension)
      html += fmt::format("<tr><td>{}</td>{}</tr>", name.empty() ? "base" : markup_escaped(name),
                          count_cells(counts));
    html += "</table></div></details>";
  }
  return html + "</section>\n";
}

std::string opening_html(const Report& report) {
  std::string html = fmt::format(
      "<nav><a href=\"../index.html\">All targets</a></nav>\n<h1>{}: {}</h1>\n<div "
      "class=\"opening\">\n",
      markup_escaped(report.target), counted(report.counts.described, "instruction"));
  // A specification's rows have verdicts of their own.
  const Conformance conformance = report.verdicts.empty() ? conformance_of(report) : Conformance{};
  for (size_t oracle = 0; oracle < conformance.oracles.size(); ++oracle)
    html += oracle_html(report.participants.oracles[oracle], conformance.oracles[oracle]);
  if (!report.verdicts.empty())
    html += fmt::format(
        "<section class=\"oracle\"><h2>{}</h2><p><b>{}</b> confirmed, <b>{}</b> contradicted, "
        "<b>{}</b> not checked.</p></section>\n",
        markup_escaped(report.participants.witnesses[0].name),
        report.count_verdicts(RowVerdict::Status::confirmed),
        report.count_verdicts(RowVerdict::Status::contradicted),
        report.count_verdicts(RowVerdict::Status::not_checked));
  return html + fmt::format(
                    "<section class=\"verdict {}\"><h2>{}</h2><p>{}, {}, {} fixed since the "
                    "baseline.</p><p class=\"dim\">{}.</p></section>\n</div>\n",
                    report.count_faults(false) > 0 ? "new" : "unchecked", verdict_of(report),
                    counted(report.count_faults(true), "known fault"),
                    counted(count_notes(report), "note"), report.fixed.size(),
                    markup_escaped(scope_of(report)));
}

std::string findings_html(const Report& report, std::string_view title, std::string_view level) {
  std::string html;
  size_t count = 0;
  for (const Finding& finding : report.findings)
    if (level_of(finding) == level)
      html += finding_html(finding, ++count == 1 && finding.is_new_fault());
  return html.empty() ? ""
                      : fmt::format("<section class=\"findings\"><h2>{} ({})</h2>\n{}</section>\n",
                                    title, count, html);
}

std::string coverage_html(const Report& report) {
  std::string html =
      "<h2>What was checked</h2>\n<div class=\"wide\"><table id=\"checks\"><tr><th>Check</th><th "
      "class=\"number\">Rows checked</th>"
      "<th class=\"number\">Not checked</th><th>Why not</th></tr>";
  const Report::Counts& counts = report.counts;
  for (size_t kind = 0; kind < kKindNames.size(); ++kind)
    html += fmt::format(
        R"(<tr><td>{}</td><td class="number">{}</td><td class="number">{}</td><td>{}</td></tr>)",
        kKindNames[kind], counts.checked[kind], counts.described - counts.checked[kind],
        counts.checked[kind] < counts.described ? kWhyNotChecked[kind] : "");
  std::vector<std::string> remarks = remarks_of(report);
  if (counts.partial > 0)
    remarks.push_back(fmt::format(
        "partial rows: {}. The table describes only some of such a row's encodings exactly, so an "
        "oracle's difference from it there is only a note.",
        counts.partial));
  if (!report.origin.empty() && report.verdicts.empty())
    remarks.push_back(
        fmt::format("the table comes from {}, so their agreement confirms nothing", report.origin));
  html += "</table></div>\n" + list_html("Remarks", remarks);
  for (const std::string& dialect : report.dialects) {
    html += "<pre>";
    for (const std::string_view line : split(dialect, "\n")) html += markup_escaped(line) + "\n";
    html += "</pre>\n";
  }
  return html;
}

}  // namespace

std::string html_report(const Report& report) {
  std::string body = opening_html(report);
  body += kReportControls;
  body += findings_html(report, "New faults", "new");
  std::vector<std::string> fixed(report.fixed.size());
  std::ranges::transform(report.fixed, fixed.begin(), fixed_line);
  body += list_html("Fixed since the baseline", fixed);
  body += findings_html(report, "Known faults", "known");
  body += kReportMatrix;
  body += coverage_html(report);
  body += findings_html(report, "Notes", "note");
  body += fmt::format(
      "<script type=\"application/json\" id=\"data\">{}</script>\n<script "
      "type=\"module\">\n{}</script>\n",
      matrix_json(report), kReportScript);
  return page("encfuzz: " + report.target, body);
}

}  // namespace encfuzz
