#include "conformance/report/summary.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "tables/hex.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

constexpr size_t kWidth = 120;

std::string line(const std::string& text) { return printable(text, kWidth) + "\n"; }

}  // namespace

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_deaths(std::string_view oracle, const UnreportedDeaths& deaths) {
  std::vector<std::string> parts;
  if (deaths.unencodable > 0)
    parts.push_back(fmt::format("died {} on operands that nothing can encode",
                                counted(deaths.unencodable, "time")));
  if (deaths.killed > 0)
    parts.push_back(fmt::format("was killed {} from outside", counted(deaths.killed, "time")));
  return parts.empty()
             ? ""
             : fmt::format("{} {}, which is no fault", oracle, fmt::join(parts, ", and "));
}

std::string format_baselines(const std::vector<std::string>& files) {
  return files.empty() ? "baseline: none" : fmt::format("baseline: {}", fmt::join(files, ", "));
}

std::string format_finding(const Finding& finding) {
  const Witness& witness = finding.witness();
  const size_t opcodes = finding.opcodes().size();
  std::string text =
      line(fmt::format("  {}  {}  {}", finding.id, name_of(finding.grade), finding.summary));
  text += line(fmt::format("      {}{}  {}  {}", witness.opcode,
                           opcodes > 1 ? fmt::format(" and {} more", opcodes - 1) : "",
                           to_hex(witness.input.bytes), witness.detail));
  if (!finding.repeatable) text += fmt::format("     {}\n", kUnrepeatable);
  for (const auto& [series, reach] : finding.reaches)
    if (!reach.new_opcodes.empty())
      text += line(fmt::format("      a known cause that now reaches {}",
                               fmt::join(reach.new_opcodes, " ")));
  return text;
}

std::string format_summary(const RunReport& report, size_t limit) {
  const size_t fresh = report.count_faults(false);
  const size_t known = report.count_faults(true);
  const size_t unreviewed = report.count_unreviewed();
  std::vector<std::string> oracles;
  oracles.reserve(report.oracles.size());
  for (const RunReport::OracleInfo& oracle : report.oracles)
    oracles.push_back(oracle.name + " " + oracle.version);
  if (report.verdicts.empty())
    oracles.insert(oracles.end(), report.specifications.begin(), report.specifications.end());

  std::string text =
      fmt::format("{}: {}, {} known{}, {}\n", report.target, counted(fresh, "new fault"), known,
                  unreviewed > 0 ? fmt::format(" ({} unreviewed)", unreviewed) : "",
                  counted(report.findings.size() - fresh - known, "note"));
  text += line(fmt::format("  {} of {} instructions ({} partial), {} cases, against {}",
                           report.exercised, report.described, report.partial, report.cases,
                           fmt::join(oracles, " and ")));
  if (!report.verdicts.empty())
    text +=
        line(fmt::format("  rows of {}: {} confirmed, {} contradicted, {} not checked",
                         report.specifications[0], report.count_rows(RowVerdict::Status::confirmed),
                         report.count_rows(RowVerdict::Status::contradicted),
                         report.count_rows(RowVerdict::Status::not_checked)));
  for (const std::string& notice : report.notices) text += "  " + printable(notice, 300) + "\n";
  for (const auto& [oracle, deaths] : report.unreported_deaths)
    if (const std::string sentence = format_deaths(oracle, deaths); !sentence.empty())
      text += line("  " + sentence);
  text += "  " + printable(format_baselines(report.baselines), 1000) + "\n";
  if (!report.fixed.empty())
    text += fmt::format("  {} in the baseline no longer reproduce; see \"fixed\" in the report\n",
                        counted(report.fixed.size(), "fault"));
  std::set<std::string_view> names;
  for (const RunReport::OracleInfo& oracle : report.oracles)
    names.insert(std::string_view(oracle.series).substr(0, oracle.series.rfind('-')));
  for (size_t i = 0; i < std::min(fresh, limit); ++i) {
    text += format_finding(report.findings[i]);
    if (names.size() == report.oracles.size()) continue;
    text += "      in";
    for (const auto& [series, reach] : report.findings[i].reaches) text.append(" ").append(series);
    text += '\n';
  }
  if (fresh > limit && limit > 0) text += fmt::format("  and {} more\n", fresh - limit);
  return text;
}

}  // namespace encfuzz
