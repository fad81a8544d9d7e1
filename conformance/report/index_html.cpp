// The page over all targets. It needs no script: an oracle's list is chosen by the address.
#include <algorithm>

#include "conformance/report/escape.h"
#include "conformance/report/formats.h"
#include "conformance/report/page.h"
#include "conformance/report/phrases.h"
#include "conformance/report/summary.h"

namespace encfuzz {
namespace {

// A cause with the finding that each target has of it.
struct RankedCause {
  std::vector<std::pair<const Report*, const Finding*>> findings;
  bool is_new = false;
};

// By each suspect, the gravest first.
std::map<std::string, std::vector<RankedCause>> causes_by_suspect(std::span<const Report> reports) {
  std::vector<std::pair<const Report*, const Finding*>> all;
  for (const Report& report : reports)
    for (const Finding& finding : report.findings)
      if (is_fault(finding.grade)) all.emplace_back(&report, &finding);
  std::ranges::stable_sort(all, {}, [](const auto& each) {
    return std::pair{each.second->known, rank_of(*each.second)};
  });
  std::map<std::string, std::vector<RankedCause>> suspects;
  std::map<std::pair<std::string_view, std::string_view>, size_t> places;
  for (const auto& [report, finding] : all) {
    for (const std::string& suspect : finding->words.suspects) {
      std::vector<RankedCause>& causes = suspects[suspect];
      const auto [place, fresh] = places.try_emplace(
          {suspect, finding->cause.empty() ? finding->id : finding->cause}, causes.size());
      if (fresh) causes.push_back({.is_new = !finding->known});
      causes[place->second].findings.emplace_back(report, finding);
    }
  }
  return suspects;
}

std::string cause_html(const RankedCause& cause) {
  const Finding& first = *cause.findings[0].second;
  std::string html = fmt::format(R"(<li class="{}"><span class="tag">{}{}</span> {})",
                                 cause.is_new ? "new" : "known", cause.is_new ? "new, " : "",
                                 name_of(first.grade), title_html(first.words.summary));
  for (const auto& [report, finding] : cause.findings)
    html += fmt::format(R"( <a href="{}/report.html#{}">{}</a>)", url_escaped(report->target),
                        url_escaped(finding->id), markup_escaped(report->target));
  return html + "</li>\n";
}

std::string targets_html(std::span<const Report> reports) {
  std::vector<const Report*> order;
  order.reserve(reports.size());
  for (const Report& report : reports) order.push_back(&report);
  std::ranges::stable_sort(order, std::greater{}, [](const Report* report) {
    return std::pair{report->count_faults(false), report->count_faults(true)};
  });
  std::string html =
      R"(<div class="wide"><table><tr><th>Target</th><th>Verdict</th><th class="number">Known faults</th><th class="number">Notes</th><th class="number">Fixed</th><th>Run</th></tr>)";
  for (const Report* report : order)
    html += fmt::format(
        R"(<tr><td><a href="{}/report.html">{}</a></td><td class="{}">{}</td><td class="number">{}</td><td class="number">{}</td><td class="number">{}</td><td class="dim">{}</td></tr>)"
        "\n",
        url_escaped(report->target), markup_escaped(report->target),
        report->count_faults(false) > 0 ? "failed" : "", verdict_of(*report),
        report->count_faults(true), count_notes(*report), report->fixed.size(),
        markup_escaped(scope_of(*report)));
  return html + "</table></div>\n";
}

}  // namespace

std::string html_index(std::span<const Report> reports) {
  size_t fresh = 0;
  size_t known = 0;
  for (const Report& report : reports) {
    fresh += report.count_faults(false);
    known += report.count_faults(true);
  }
  std::string links = R"(<a href="#">All</a>)";
  std::string lists;
  for (const auto& [suspect, causes] : causes_by_suspect(reports)) {
    links += fmt::format(R"( <a href="#suspect-{}">{} ({})</a>)", url_escaped(suspect),
                         markup_escaped(suspect), causes.size());
    lists += fmt::format(
        R"(<section class="suspect-list" id="suspect-{0}"><h2>{1} that may be {0}'s, the gravest first</h2><ol>)",
        markup_escaped(suspect), counted(causes.size(), "cause"));
    for (const RankedCause& cause : causes) lists += cause_html(cause);
    lists += "</ol></section>\n";
  }
  return page("encfuzz", fmt::format("<h1>{}: {}, {} known</h1>\n<nav class=\"controls\">Suspect: "
                                     "{}</nav>\n<div class=\"overview\">{}</div>{}",
                                     counted(reports.size(), "target"), counted(fresh, "new fault"),
                                     known, links, targets_html(reports), lists));
}

}  // namespace encfuzz
