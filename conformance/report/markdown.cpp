// A summary for a CI job's page.
#include <fmt/ranges.h>

#include "conformance/report/escape.h"
#include "conformance/report/formats.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxFaults = 20;  // For each target. GitHub drops a summary of over 1 MiB.
constexpr size_t kMaxOpcodes = 12;

std::string section_of(const StoredReport& report) {
  std::string text = fmt::format("\n## {}: {}\n\n{}.\n\n", markdown_escaped(report.target),
                                 report.verdict(), markdown_escaped(report.scope()));
  for (const std::string& notice : report.notices)
    text += fmt::format("- {}\n", markdown_escaped(notice));
  for (const std::string& entry : report.fixed)
    text += fmt::format("- fixed: {}\n", markdown_escaped(entry));
  size_t shown = 0;
  for (const StoredFinding& finding : report.findings)
    if (finding.is_new_fault() && shown++ < kMaxFaults)
      text += fmt::format("\n### {}\n\n{}", markdown_escaped(finding.summary),
                          fenced(finding_text(finding)));
  if (shown > kMaxFaults)
    text += fmt::format("\nThe HTML report has {} more.\n", shown - kMaxFaults);
  return text;
}

}  // namespace

std::string finding_text(const StoredFinding& finding) {
  const auto some = std::span(finding.opcodes).first(std::min(kMaxOpcodes, finding.opcodes.size()));
  std::vector<std::string> lines = {
      fmt::format("{} ({}), suspect: {}", finding.id, finding.grade,
                  fmt::join(finding.suspects, ", ")),
      fmt::format("{} {}: {}", finding.opcode, finding.input, finding.detail),
      fmt::format("opcodes: {}{}", fmt::join(some, " "),
                  some.size() < finding.opcodes.size()
                      ? fmt::format(" and {} more", finding.opcodes.size() - some.size())
                      : "")};
  if (!finding.reason.empty()) lines.push_back(finding.reason);
  if (!finding.new_opcodes.empty())
    lines.push_back(fmt::format("a known cause, new on: {}", fmt::join(finding.new_opcodes, " ")));
  lines.insert(lines.end(), finding.commands.begin(), finding.commands.end());
  std::string text;
  for (const std::string& line : lines) text.append(printable(line, 2000)).append("\n");
  return text;
}

std::string markdown_summary(std::span<const StoredReport> reports) {
  std::string text =
      "# encfuzz\n\n| Target | Verdict | Known faults | Notes | Fixed | Instructions | Cases |\n"
      "|---|---|--:|--:|--:|--:|--:|\n";
  for (const StoredReport& report : reports)
    text +=
        fmt::format("| {} | {} | {} | {} | {} | {} of {} | {} |\n", markdown_escaped(report.target),
                    report.verdict(), report.count(true, true), report.count(false, true),
                    report.fixed.size(), report.exercised, report.described, report.cases);
  for (const StoredReport& report : reports) text += section_of(report);
  return text;
}

}  // namespace encfuzz
