// A summary for a CI job's page.
#include <fmt/ranges.h>

#include "conformance/report/causes.h"
#include "conformance/report/escape.h"
#include "conformance/report/formats.h"
#include "conformance/report/notices.h"
#include "conformance/report/summary.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxFaults = 100;  // GitHub drops a summary of over 1 MiB.

std::string faults_section(std::span<const Report> reports) {
  const std::vector<SharedFault> faults = faults_by_cause(reports, false);
  std::string text = faults.empty() ? "" : "\n## New faults\n";
  for (const SharedFault& fault : std::span(faults).first(std::min(faults.size(), kMaxFaults)))
    text += fmt::format("\n### {}\n\nOn {}.\n\n{}", markdown_escaped(fault.finding->words.summary),
                        markdown_escaped(fmt::to_string(fmt::join(fault.targets, ", "))),
                        fenced(finding_text(*fault.finding)));
  if (faults.size() > kMaxFaults)
    text += fmt::format("\nThe HTML report has {} more.\n", faults.size() - kMaxFaults);
  return text;
}

std::string section_of(const Report& report) {
  std::string text = fmt::format("\n## {}: {}\n\n{}.\n\n", markdown_escaped(report.target),
                                 verdict_of(report), markdown_escaped(scope_of(report)));
  for (const std::string& remark : remarks_of(report))
    text += fmt::format("- {}\n", markdown_escaped(remark));
  for (const Verdict::Fixed& entry : report.fixed)
    text += fmt::format("- fixed: {}\n", markdown_escaped(fixed_line(entry)));
  for (const std::string& dialect : report.dialects) text += "\n" + fenced(dialect);
  return text;
}

}  // namespace

std::string markdown_summary(std::span<const Report> reports) {
  std::string text =
      "# encfuzz\n\n| Target | Verdict | Known faults | Notes | Fixed | Instructions | Cases |\n"
      "|---|---|--:|--:|--:|--:|--:|\n";
  for (const Report& report : reports)
    text += fmt::format("| {} | {} | {} | {} | {} | {} of {} | {} |\n",
                        markdown_escaped(report.target), verdict_of(report),
                        report.count_faults(true), count_notes(report), report.fixed.size(),
                        report.counts.exercised, report.counts.described, report.cases);
  text += faults_section(reports);
  for (const Report& report : reports) text += section_of(report);
  return text;
}

}  // namespace encfuzz
