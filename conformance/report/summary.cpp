#include "conformance/report/summary.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "conformance/report/causes.h"
#include "conformance/report/notices.h"
#include "conformance/report/phrases.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxLine = 2000;

std::string line(std::string_view indent, const std::string& text) {
  return fmt::format("{}{}\n", indent, printable(text, kMaxLine));
}

std::vector<std::string> sources_of(const Report& report, bool with_witnesses) {
  std::vector<std::string> sources;
  sources.reserve(report.participants.oracles.size());
  for (const Identity& oracle : report.participants.oracles)
    sources.push_back(oracle.label + " " + oracle.full_version());
  if (with_witnesses)
    std::ranges::transform(report.participants.witnesses, std::back_inserter(sources),
                           &Participants::Witness::name);
  return sources;
}

std::string extent_of(const Report& report) {
  const Report::Counts& counts = report.counts;
  return fmt::format("{} of {} instructions ({} partial), {} cases", counts.exercised,
                     counts.described, counts.partial, report.cases);
}

}  // namespace

std::string verdict_of(const Report& report) {
  if (report.participants.oracles.empty()) return "Not checked";
  return report.count_faults(false) == 0 ? "No new fault"
                                         : counted(report.count_faults(false), "new fault");
}

std::string scope_of(const Report& report) {
  return fmt::format("{} with seed {}, against {}", extent_of(report),
                     fmt::join(report.seeds, ", "), fmt::join(sources_of(report, true), ", "));
}

size_t count_notes(const Report& report) {
  return report.findings.size() - report.count_faults(false) - report.count_faults(true);
}

std::string fixed_line(const Verdict::Fixed& entry) {
  return fmt::format("{} {}: {}", entry.oracle, entry.id, entry.summary);
}

std::string_view level_of(const Finding& finding) {
  if (!is_fault(finding.grade)) return "note";
  return finding.known ? "known" : "new";
}

std::vector<std::string> particulars_of(const Finding& finding) {
  const Wording& words = finding.words;
  std::vector<std::string> lines = {
      fmt::format("input: {} {}", input_text(finding.input()), finding.opcode())};
  // A report of release 0.1.0 has the two sides only in one sentence.
  if (words.expected.empty() && words.actual.empty()) {
    lines.push_back(words.detail);
  } else {
    lines.insert(lines.end(), {"expected: " + words.expected, "actual: " + words.actual});
  }
  if (!words.condition.empty()) lines.push_back("when: " + words.condition);
  if (!words.proof.empty()) lines.push_back("proof: " + words.proof);
  if (is_fault(finding.grade))
    lines.push_back(fmt::format("suspect: {}{}", fmt::join(words.suspects, " or "),
                                words.evidence == finding.reason ? "" : "; " + words.evidence));
  if (!finding.repeatable) lines.emplace_back(kNotRepeatable);
  for (const auto& [series, reach] : finding.reaches) {
    if (!reach.new_opcodes.empty())
      lines.push_back("a known cause that now reaches " + some_of(reach.new_opcodes));
    if (!reach.unlisted_opcodes.empty())
      lines.push_back("random cases also show it on " + some_of(reach.unlisted_opcodes));
  }
  if (finding.later_check) lines.emplace_back("its check is later than the baseline");
  return lines;
}

std::string format_finding(const Finding& finding) {
  std::string text = fmt::format("  {}  {}  {}", printable(finding.id), name_of(finding.grade),
                                 line("", finding.words.summary));
  for (const std::string& each : particulars_of(finding)) text += line("      ", each);
  return text;
}

std::string finding_text(const Finding& finding) {
  std::string text = line("", fmt::format("{} ({})", finding.id, name_of(finding.grade)));
  for (const std::string& each : particulars_of(finding)) text += line("", each);
  text += line("opcodes: ", some_of(finding.opcodes()));
  if (!finding.reason.empty()) text += line("", finding.reason);
  for (const std::string& command : finding.words.commands) text += line("", command);
  if (!finding.words.unproven.empty())
    text += line("no other command shows it: ", finding.words.unproven);
  return text;
}

std::string format_summary(const Report& report, size_t limit) {
  using Status = RowVerdict::Status;
  const size_t fresh = report.count_faults(false);
  const size_t unreviewed = report.count_unreviewed();
  std::string text = fmt::format("{}: {}, {} known{}, {}\n", report.target,
                                 counted(fresh, "new fault"), report.count_faults(true),
                                 unreviewed > 0 ? fmt::format(" ({} unreviewed)", unreviewed) : "",
                                 counted(count_notes(report), "note"));
  text += line("  ", fmt::format("{}, against {}", extent_of(report),
                                 fmt::join(sources_of(report, report.verdicts.empty()), " and ")));
  if (!report.verdicts.empty())
    text += line("  ", fmt::format("rows of {}: {} confirmed, {} contradicted, {} not checked",
                                   report.participants.witnesses[0].name,
                                   report.count_verdicts(Status::confirmed),
                                   report.count_verdicts(Status::contradicted),
                                   report.count_verdicts(Status::not_checked)));
  for (const std::string& remark : remarks_of(report)) text += line("  ", remark);
  if (!report.fixed.empty())
    text += fmt::format("  no longer reproduced: {} of the baseline; see \"fixed\" in the report\n",
                        counted(report.fixed.size(), "fault"));
  std::set<std::string_view> products;
  for (const Identity& oracle : report.participants.oracles) products.insert(oracle.product);
  for (const Finding& finding : std::span(report.findings).first(std::min(fresh, limit))) {
    text += format_finding(finding);
    if (products.size() == report.participants.oracles.size()) continue;
    uint32_t bits = 0;
    for (const auto& [series, reach] : finding.reaches) bits |= reach.oracles;
    text += "      in";
    for (const Identity& oracle : report.participants.oracles)
      if ((std::exchange(bits, bits >> 1) & 1) != 0)
        text += " " + (oracle.label == oracle.product ? oracle.series() : oracle.label);
    text += '\n';
  }
  if (fresh > limit && limit > 0) text += fmt::format("  and {} more\n", fresh - limit);
  size_t shown = std::min(fresh, limit);
  for (const Finding& finding : report.findings)
    if (finding.later_check && shown++ < limit) text += format_finding(finding);
  for (const std::string& dialect : report.dialects)
    if (limit > 0) text += "\n" + dialect + "\n";
  return text;
}

std::string format_causes(std::span<const Report> reports, size_t limit) {
  const std::vector<SharedFault> faults = faults_by_cause(reports, false);
  if (faults.empty()) return "";
  std::string text = fmt::format("The new faults have {}:\n", counted(faults.size(), "cause"));
  for (const SharedFault& fault : std::span(faults).first(std::min(faults.size(), limit)))
    text += format_finding(*fault.finding) +
            fmt::format("      targets: {}\n", fmt::join(fault.targets, ", "));
  if (faults.size() > limit) text += fmt::format("  and {} more\n", faults.size() - limit);
  return text;
}

}  // namespace encfuzz
