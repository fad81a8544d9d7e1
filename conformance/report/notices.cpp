#include "conformance/report/notices.h"

#include <fmt/ranges.h>

#include "conformance/report/phrases.h"
#include "oracle/command.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr std::string_view kLaterChecks =
    "reencode, reassemble, descriptor, effects, feature, detail, assemble, execution";

std::string unanswered_notice(const Report& report, const std::string& oracle) {
  return fmt::format("nothing was compared with {}: it answered for none of the run's {} cases",
                     oracle, report.cases);
}

std::string unchecked_kinds(const Report& report) {
  if (report.gaps.only_witnesses) {
    std::vector<std::string_view> later = split(kLaterChecks, ", ");
    std::erase_if(later, [&](std::string_view name) {
      return report.counts.checked[named<size_t>(kKindNames, name).value_or(0)] > 0;
    });
    return fmt::format("not checked, since the table is a specification: {}",
                       fmt::join(later, ", "));
  }
  if (report.gaps.scope == Scope::lengths)
    return fmt::format("not checked with --lengths-only: decode, {}", kLaterChecks);
  if (report.gaps.scope == Scope::decoding)
    return fmt::format("not checked without --all-checks: {}", kLaterChecks);
  std::vector<std::string_view> idle;
  for (size_t kind = 0; kind < kKindNames.size(); ++kind)
    if (report.counts.checked[kind] == 0) idle.push_back(kKindNames[kind]);
  // With an emulator, the remarks say why no row ran.
  if (!report.count_executions().empty())
    std::erase(idle, kKindNames[static_cast<size_t>(Kind::execution)]);
  return idle.empty() ? ""
                      : fmt::format("not checked, for want of an oracle that can: {}",
                                    fmt::join(idle, ", "));
}

}  // namespace

std::string notice_of(const Absence& absence) {
  return fmt::format(
      "not checked against {}: {}", absence.name,
      absence.refusal.empty() ? "this encfuzz was built without it" : absence.refusal);
}

std::string stand_in_notice(std::string_view oracle, std::string_view processor) {
  return fmt::format("{} does not know the target's processor, so it took the nearest, {}", oracle,
                     processor);
}

std::string shard_notice(const Shard& shard) {
  return fmt::format("only shard {}/{}; `encfuzz report` merges them all", shard.index,
                     shard.count);
}

std::vector<std::string> notices_of(const Report& report) {
  const Report::Gaps& gaps = report.gaps;
  std::vector<std::string> notices;
  std::ranges::transform(gaps.absences, std::back_inserter(notices), notice_of);
  for (const auto& [oracle, processor] : gaps.stand_ins)
    notices.push_back(stand_in_notice(oracle, processor));
  if (gaps.foreign_rows > 0)
    notices.push_back(
        fmt::format("not counted: {} of other generations or modes, or that no decoder has",
                    counted(gaps.foreign_rows, "row")));
  if (report.choices && !report.choices->without.empty())
    notices.push_back(fmt::format("not checked: the {} that need {}",
                                  counted(gaps.left_out_rows, "row"),
                                  fmt::join(report.choices->without, " or ")));
  if (gaps.added_rows > 0)
    notices.push_back(fmt::format("lifted for this run: {}", counted(gaps.added_rows, "row")));
  if (!gaps.unreached.empty())
    notices.push_back(
        fmt::format("not checked: {} that no bytes decode to, such as {}; one that needs a feature "
                    "takes --features",
                    counted(gaps.unreached.size(), "new opcode"), gaps.unreached[0]));
  for (const auto& [lack, rows] : gaps.lacked_rows)
    notices.push_back(fmt::format("{} lacks {} ({}); `--without {}` leaves it out", lack.first,
                                  lack.second, counted(rows, "row"), shell_quoted(lack.second)));
  if (std::string kinds = unchecked_kinds(report); !kinds.empty())
    notices.push_back(std::move(kinds));
  if (gaps.agreed_inputs)
    notices.emplace_back("not checked against the table: inputs on which the oracles agree");
  if (gaps.outside_witness)
    notices.push_back(
        fmt::format("not checked: encodings outside {}, which does not cover the whole target",
                    report.participants.witnesses[0].name));
  if (!gaps.second_decoder)
    notices.push_back(fmt::format(
        "no second decoder: the table comes from {}, which is checked only against itself",
        report.origin));
  if (gaps.spare_lineage)
    notices.push_back(
        fmt::format("all decoders here descend from LLVM; {}`--oracle llvm --oracle capstone "
                    "--oracle binutils` adds one that does not",
                    gaps.has_binutils ? "" : "once encfuzz is built with binutils, "));
  if (report.choices && report.choices->settings.address)
    notices.push_back(fmt::format("not checked: addresses other than 0 and {:#x}",
                                  *report.choices->settings.address));
  if (report.choices && !report.choices->settings.syntax.empty())
    notices.push_back("not checked: syntaxes other than the usual one and " +
                      report.choices->settings.syntax);
  if (gaps.only_llvm)
    notices.emplace_back(
        "no independent source: the table and the oracles all come from LLVM's sources");
  for (const std::string& series : gaps.without_baseline)
    notices.push_back(fmt::format(
        "{} has no baseline for this target, so {}", series,
        is_emulator_series(series) ? "what only it shows fails no run" : "all its faults are new"));
  for (const std::string& oracle : gaps.unanswering)
    notices.push_back(unanswered_notice(report, oracle));
  if (gaps.unknown_builds)
    notices.emplace_back(
        "not checked: that the shards ran with one build of each oracle, which their release did "
        "not record");
  if (report.shard) notices.push_back(shard_notice(*report.shard));
  return notices;
}

std::vector<std::string> remarks_of(const Report& report) {
  std::vector<std::string> remarks = report.notices;
  if (report.back_end_opcodes > report.counts.described)
    remarks.push_back(fmt::format("described: {} of the back end's {} opcodes",
                                  report.counts.described, report.back_end_opcodes));
  std::vector<std::string> outcomes;
  for (const auto& [outcome, rows] : report.count_executions())
    outcomes.push_back(fmt::format("{} {}", outcome, rows));
  if (!outcomes.empty())
    remarks.push_back(fmt::format("rows by execution: {}", fmt::join(outcomes, ", ")));
  if (report.verdicts.empty() && report.count_witnessed(kEncodingWitnessed) > 0)
    remarks.push_back(fmt::format("rows that a witness confirms: {} by encoding, {} by descriptor",
                                  report.count_witnessed(kEncodingWitnessed),
                                  report.count_witnessed(kDescriptorWitnessed)));
  for (const auto& [oracle, deaths] : report.unreported_deaths) {
    std::vector<std::string> parts;
    if (deaths.unencodable > 0)
      parts.push_back(fmt::format("died {} on operands that nothing can encode",
                                  counted(deaths.unencodable, "time")));
    if (deaths.killed > 0)
      parts.push_back(fmt::format("was killed {} from outside", counted(deaths.killed, "time")));
    if (!parts.empty())
      remarks.push_back(
          fmt::format("{} {}, which is no fault", oracle, fmt::join(parts, ", and ")));
  }
  if (const size_t later = std::ranges::count_if(report.findings, &Finding::later_check); later > 0)
    remarks.push_back(
        fmt::format("{} of checks that are later than the baseline, and so no regression; "
                    "`encfuzz baseline` accepts them",
                    counted(later, "fault")));
  if (const auto& older = report.participants.older)
    remarks.push_back(older->version.empty()
                          ? fmt::format("since: {}, which lacks this target", older->label)
                          : fmt::format("since: {} {}; what that build does too is known",
                                        older->label, older->full_version()));
  if (const auto& files = report.baselines)
    remarks.push_back(files->empty() ? "baseline: none"
                                     : fmt::format("baseline: {}", fmt::join(*files, ", ")));
  return remarks;
}

std::string why_void(const Report& report) {
  if (!report.gaps.unanswering.empty())
    return unanswered_notice(report, report.gaps.unanswering.back());
  return "nothing was compared: no oracle answered for any of the run's rows";
}

}  // namespace encfuzz
