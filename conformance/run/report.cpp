#include "conformance/run/report.h"

#include <algorithm>

namespace encfuzz {
namespace {

void add_lines(std::vector<std::string>& lines, const std::vector<std::string>& more) {
  std::ranges::copy_if(more, std::back_inserter(lines), [&](const std::string& line) {
    return std::ranges::count(lines, line) == 0;
  });
}

std::string_view first_disparity(const Report& a, const Report& b) {
  const auto versions = [](const Identity& oracle) {
    return std::tie(oracle.label, oracle.version, oracle.commit);
  };
  if (!std::ranges::equal(a.participants.oracles, b.participants.oracles, {}, versions, versions))
    return "oracles";
  if (a.participants.older != b.participants.older) return "older builds";
  const auto name = &Participants::Witness::name;
  if (!std::ranges::equal(a.participants.witnesses, b.participants.witnesses, {}, name, name))
    return "witnesses";
  if (a.grouping != b.grouping || a.rule_names != b.rule_names) return "rules or releases";
  if (a.origin != b.origin || a.verdicts != b.verdicts ||
      !std::ranges::equal(a.labels, b.labels, {}, &Report::RowLabel::name, &Report::RowLabel::name))
    return "tables";
  return "";
}

}  // namespace

void Report::count_rows(std::span<const RowLabel> row_labels, std::span<const RowUse> uses) {
  counts = {.described = row_labels.size()};
  for (size_t row = 0; row < row_labels.size(); ++row) {
    if (row_labels[row].partial) ++counts.partial;
    if (uses[row].checked != 0) ++counts.exercised;
    if (uses[row].checked == 0 && row_labels[row].asked)
      counts.not_exercised.push_back(row_labels[row].name);
    for (size_t kind = 0; kind < kKindNames.size(); ++kind)
      counts.checked[kind] += (uses[row].checked >> kind) & 1;
  }
}

std::vector<std::string_view> Report::accepting(size_t row) const {
  const size_t oracles = participants.oracles.size();
  std::vector<std::string_view> names;
  for (uint32_t rest = rows[row].accepted; rest != 0; rest &= rest - 1)
    if (const size_t source = std::countr_zero(rest);
        source < oracles + participants.witnesses.size())
      names.emplace_back(source < oracles ? participants.oracles[source].label
                                          : participants.witnesses[source - oracles].name);
  return names;
}

std::string_view Report::execution_of(size_t row) const {
  const RowUse& use = rows[row];
  if ((use.execution & kContradicted) != 0) return kContradictedName;
  if ((use.checked & bit_of(Kind::execution)) != 0) return "confirmed";
  // What ran and was not compared was taken for another instruction.
  const unsigned reasons = use.execution & ~1U;
  if (use.execution == 0) return "";
  return kExecutionStatusNames[reasons != 0 ? std::countr_zero(reasons)
                                            : static_cast<int>(Execution::Status::not_emulated)];
}

std::map<std::string_view, size_t> Report::count_executions() const {
  std::map<std::string_view, size_t> all;
  for (size_t row = 0; row < labels.size(); ++row)
    if (const std::string_view outcome = execution_of(row); !outcome.empty()) ++all[outcome];
  return all;
}

size_t Report::count_witnessed(uint8_t what) const {
  return std::ranges::count_if(rows, [&](const RowUse& use) { return use.is_witnessed(what); });
}

size_t Report::count_unreviewed() const {
  // A known cause that reaches another row is new, and has its entry's verdict all the same.
  return std::ranges::count_if(findings, [](const Finding& finding) {
    return finding.known && finding.verdict == kVerdicts[0];
  });
}

size_t Report::count_verdicts(RowVerdict::Status status) const {
  return std::ranges::count_if(
      verdicts, [&](const RowVerdict& verdict) { return verdict.overall().status == status; });
}

Result<> merge(Report& report, const Report& more) {
  if (const std::string_view part = first_disparity(report, more); !part.empty())
    return bad_input("their {} differ", part);
  report.merge(more);
  report.sort();
  report.complete |= more.complete;
  if (report.answered.empty()) report.answered = more.answered;
  report.seeds.insert(report.seeds.end(), more.seeds.begin(), more.seeds.end());
  add_lines(report.notices, more.notices);
  if (report.dialects.empty()) report.dialects = more.dialects;
  if (report.baselines && more.baselines) add_lines(*report.baselines, *more.baselines);
  for (size_t row = 0; row < more.labels.size(); ++row)
    report.labels[row].asked |= more.labels[row].asked;
  if (report.verdicts.empty()) report.count_rows(report.labels, report.rows);

  const auto key = [](const Verdict::Fixed& entry) { return std::pair{entry.id, entry.oracle}; };
  for (const Verdict::Fixed& entry : more.fixed)
    if (std::ranges::count(report.fixed, key(entry), key) == 0) report.fixed.push_back(entry);
  std::erase_if(report.fixed, [&](const Verdict::Fixed& entry) {
    return std::ranges::any_of(report.findings, [&](const Finding& finding) {
      const auto reach = finding.reaches.find(entry.oracle);
      return reach != finding.reaches.end() &&
             (finding.id == entry.id ||
              std::ranges::count(reach->second.baseline_ids, entry.id) > 0);
    });
  });
  return {};
}

}  // namespace encfuzz
