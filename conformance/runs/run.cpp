#include "conformance/runs/run.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/findings/name_patterns.h"
#include "conformance/report/space_map.h"
#include "conformance/runs/jobs.h"
#include "conformance/specification/specification.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

bool shows(const Batch& batch, const std::string& id) {
  return std::ranges::any_of(batch.mismatches, [&](const Mismatch& mismatch) {
    return finding_id(batch, mismatch) == id;
  });
}

// An answer that depends on earlier ones, or on chance, is as wrong as any.
Explanation confirm(Checker& checker, Finding& finding) {
  const Witness& witness = finding.witness();
  const Batch& batch =
      checker.check_afresh(witness.input, checker.target().table.row_index.find(witness.opcode));
  Explanation explanation = explain(batch, finding);
  if (is_fault(finding.grade) && !shows(batch, finding.id) &&
      std::ranges::none_of(finding.examples, [&](const Input& example) {
        return example != witness.input && shows(checker.check_afresh(example), finding.id);
      }))
    finding.repeatable = false;
  return explanation;
}

uint32_t accepting_sources(const Batch& batch, size_t index, uint32_t known) {
  const size_t parties = batch.panel.parties.size();
  const size_t sources = std::min<size_t>(parties + batch.panel.specifications.size(), 32);
  for (size_t source = 0; source < sources; ++source) {
    if (((known >> source) & 1) != 0) continue;
    unsigned length = 0;
    if (source >= parties) {
      length = batch.panel.specifications[source - parties]
                   ->decoder.decode(batch.cases[index].input.bytes)
                   .length;
    } else if (is_valid(batch.decoded(source, index))) {
      length = batch.decoded(source, index).length;
    }
    if (length == batch.ours[index].length) known |= 1U << source;
  }
  return known;
}

void list_rows(const Table& table, const Progress& progress, RunReport& report) {
  std::vector<std::string> sources;
  sources.reserve(report.oracles.size() + report.specifications.size());
  for (const RunReport::OracleInfo& oracle : report.oracles) sources.push_back(oracle.name);
  sources.insert(sources.end(), report.specifications.begin(), report.specifications.end());
  const SpaceMap map(table);
  report.map_bits = map.bit_numbers();
  for (RowId id = 0; id < table.rows.size(); ++id) {
    const Row& row = table.rows[id];
    if (row.has(Flag::pseudo)) continue;
    report.rows.push_back({row.name, progress.checked[id], {}, map.cells_of(row), row.partial});
    for (uint32_t rest = progress.accepted[id]; rest != 0; rest &= rest - 1)
      if (const size_t source = std::countr_zero(rest); source < sources.size())
        report.rows.back().accepted_by.push_back(sources[source]);
  }
}

void count_rows(const Table& table, const Progress& progress, std::span<const RowId> rows,
                RunReport& report) {
  for (RowId id = 0; id < table.rows.size(); ++id) {
    if (table.rows[id].has(Flag::pseudo)) continue;
    ++report.described;
    if (table.rows[id].partial) ++report.partial;
    if (progress.checked[id] != 0) ++report.exercised;
    for (size_t kind = 0; kind < kKindNames.size(); ++kind)
      report.rows_checked[kind] += (progress.checked[id] >> kind) & 1;
  }
  for (const RowId id : rows)
    if (progress.checked[id] == 0 && !table.rows[id].has(Flag::pseudo))
      report.not_exercised.push_back(table.rows[id].name);
}

void add_notices(const Panel& panel, const Baseline& baseline, RunReport& report) {
  std::ranges::copy(panel.absences, std::back_inserter(report.notices));
  std::vector<std::string_view> idle;
  for (size_t kind = 0; kind < kKindNames.size(); ++kind)
    if (report.rows_checked[kind] == 0) idle.push_back(kKindNames[kind]);
  if (panel.only_specifications) {
    report.notices.emplace_back(
        "not checked, since the table is a specification: reencode, reassemble, descriptor, "
        "effects, feature");
  } else if (!idle.empty()) {
    report.notices.push_back(
        fmt::format("not checked, for want of an oracle that can: {}", fmt::join(idle, ", ")));
  }
  if (std::ranges::all_of(panel.parties, &Party::is_origin) && panel.specifications.empty())
    report.notices.push_back(fmt::format(
        "no second decoder: the table comes from {}, which is checked only against itself",
        report.origin));
  for (const std::string& series : baseline.missing())
    report.notices.push_back(
        fmt::format("{} has no baseline for this target, so all its faults are new", series));
}

// One witness may be mended, and the fault remain on other rows or operands.
std::vector<BaselineEntry> fixed_entries(Checker& checker, const Baseline& baseline,
                                         std::vector<Finding> findings,
                                         std::span<const RowId> done) {
  const Target& target = checker.target();
  std::vector<BaselineEntry> fixed = baseline.with_sound_witness();
  const auto drop_living = [&] {
    std::erase_if(fixed, [&](const BaselineEntry& entry) {
      return std::ranges::any_of(findings, [&](const Finding& finding) {
        return Baseline::may_be_of(entry, finding, target.rules);
      });
    });
  };
  drop_living();
  if (fixed.empty() || checker.panel().only_specifications) return fixed;
  std::set<std::string> patterns;
  for (const BaselineEntry& entry : fixed)
    patterns.insert(entry.opcodes.begin(), entry.opcodes.end());
  Job job(checker);
  for (RowId row = 0; row < target.table.rows.size(); ++row)
    if (!std::ranges::binary_search(done, row) &&
        std::ranges::any_of(patterns, [&](const std::string& pattern) {
          return matches_pattern(pattern, target.table.rows[row].name);
        }))
      push_row_cases(job, {&row, 1}, 1, std::nullopt);
  job.flush();
  findings = job.progress.tally.findings();
  for (Finding& finding : findings) baseline.judge(finding);
  drop_living();
  return fixed;
}

void judge_comparisons(const Panel& panel, uint64_t compared, RunReport& report) {
  for (size_t party = 0; party < panel.parties.size(); ++party) {
    if (((compared >> party) & 1) != 0) continue;
    const std::string cause =
        fmt::format("nothing was compared with {}: it answered for none of the run's {} cases",
                    panel.parties[party].label, report.cases);
    report.notices.push_back(cause);
    if (compared == 0 || !panel.choices.oracles.empty()) report.void_because = cause;
  }
}

}  // namespace

Result<Shard> Shard::parse(std::string_view text) {
  const int64_t index = parse_integer(cut(text, "/").first).value_or(-1);
  const int64_t count = parse_integer(cut(text, "/").second).value_or(-1);
  if (index < 0 || index >= count || count > INT32_MAX)
    return bad_input("'{}' is not a shard; write I/N, with I from 0 to N - 1", printable(text, 60));
  return Shard{static_cast<uint64_t>(index), static_cast<uint64_t>(count)};
}

void Progress::add(const Batch& batch) {
  cases += batch.cases.size();
  for (size_t i = 0; i < batch.cases.size(); ++i) {
    // A case made for one row may decode as another, and then says nothing about the first.
    const RowId row = batch.cases[i].input.bytes.size == 0 ? batch.cases[i].row : batch.ours[i].row;
    if (row != kNoRow) checked[row] |= batch.checked[i];
    if (batch.ours[i].valid()) accepted[row] = accepting_sources(batch, i, accepted[row]);
  }
  for (size_t party = 0; party < batch.checked_by.size(); ++party)
    if (((compared >> party) & 1) == 0 &&
        std::ranges::any_of(batch.checked_by[party],
                            [](KindSet kinds) { return (kinds & ~bit_of(Kind::crash)) != 0; }))
      compared |= uint64_t{1} << party;
  tally.add_all(batch);
}

void Progress::collect(Checker& checker) {
  tally.add_all(checker.check({}));
  std::ranges::transform(dialect_hits, checker.take_dialect_hits(), dialect_hits.begin(),
                         std::plus{});
  const std::vector<UnreportedDeaths> deaths = checker.take_unreported_deaths();
  for (size_t party = 0; party < deaths.size(); ++party)
    unreported_deaths[checker.panel().parties[party].label] += deaths[party];
}

void Progress::merge(Progress&& other) {
  Progress taken = std::move(other);
  cases += taken.cases;
  for (size_t row = 0; row < checked.size(); ++row) checked[row] |= taken.checked[row];
  std::ranges::transform(accepted, taken.accepted, accepted.begin(), std::bit_or{});
  std::ranges::transform(dialect_hits, taken.dialect_hits, dialect_hits.begin(), std::plus{});
  compared |= taken.compared;
  for (const auto& [label, deaths] : taken.unreported_deaths) unreported_deaths[label] += deaths;
  tally.merge(std::move(taken.tally));
}

size_t RunReport::count_faults(bool known) const {
  return std::ranges::count_if(findings, [&](const Finding& finding) {
    return is_fault(finding.grade) && finding.known == known;
  });
}

size_t RunReport::count_unreviewed() const {
  return std::ranges::count(findings, kVerdicts[0], &Finding::verdict);
}

size_t RunReport::count_rows(RowVerdict::Status status) const {
  return std::ranges::count_if(
      verdicts, [&](const RowVerdict& verdict) { return verdict.overall().status == status; });
}

RunReport conclude(Checker& checker, Progress progress, Baseline& baseline,
                   std::span<const RowId> rows, bool whole) {
  const Target& target = checker.target();
  progress.collect(checker);
  // An oracle may die on the questions that follow, too.
  Tally late;
  checker.on_batch = [&](const Batch& batch) {
    for (const Mismatch& mismatch : batch.mismatches)
      if (mismatch.kind == Kind::crash) late.add(batch, mismatch);
  };
  baseline.identify(checker);
  RunReport report;
  report.target = target.profile.name;
  if (!target.table.origin.empty())
    report.origin = target.table.origin + " " + target.table.origin_version;
  report.grouping = grouping_of(target.rules);
  for (const Party& party : checker.panel().parties)
    report.oracles.push_back({party.label, party.version, party.series});
  for (const auto& specification : checker.panel().specifications)
    report.specifications.push_back(specification->name);
  report.cases = progress.cases;
  count_rows(target.table, progress, rows, report);

  list_rows(target.table, progress, report);
  report.findings = progress.tally.findings();
  for (Finding& finding : report.findings) {
    report.explanations[finding.id] = confirm(checker, finding);
    baseline.judge(finding);
  }
  report.fixed =
      fixed_entries(checker, baseline, report.findings, rows.first(whole ? rows.size() : 0));
  checker.on_batch = nullptr;
  for (Finding& finding : late.findings()) {
    baseline.judge(finding);
    // A known cause was asked for, and proves nothing new.
    const bool listed = !finding.verdict.empty();
    if (listed || report.explanations.contains(finding.id)) continue;
    report.explanations[finding.id] = confirm(checker, finding);
    report.findings.push_back(std::move(finding));
  }
  sort_findings(report.findings);
  report.baselines = baseline.files();
  report.choices = checker.panel().choices;
  report.unreported_deaths = progress.unreported_deaths;

  const auto applies = [&](const RuleHead& head) {
    return std::ranges::any_of(checker.panel().parties, [&](const Party& party) {
      return allows(head.oracles, party.series);
    });
  };
  for (size_t i = 0; i < progress.dialect_hits.size(); ++i)
    if (applies(target.rules.dialects[i]))
      report.rules.push_back({target.rules.dialects[i].name, progress.dialect_hits[i]});
  for (uint32_t i = 0; i < target.rules.rules.size(); ++i) {
    const auto hits = progress.tally.rule_hits().find(i);
    if (applies(target.rules.rules[i]))
      report.rules.push_back({target.rules.rules[i].name,
                              hits == progress.tally.rule_hits().end() ? 0 : hits->second});
  }
  add_notices(checker.panel(), baseline, report);
  judge_comparisons(checker.panel(), progress.compared, report);
  return report;
}

}  // namespace encfuzz
