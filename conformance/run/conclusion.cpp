#include "conformance/run/conclusion.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "conformance/run/answer_counts.h"
#include "conformance/run/conditions.h"
#include "conformance/run/dialect_proposal.h"
#include "conformance/run/views.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// Few cases of a run are executed, and so the example may not have been.
void take_execution(const Triaged& batch, size_t at, Finding& finding) {
  const Suspicion& suspicion = batch.judgements[at].suspicion;
  for (auto& [series, reach] : finding.reaches)
    if (Example& example = reach.example;
        &example == &finding.example() && example.suspicion.evidence == Evidence::none &&
        example.difference.oracle == batch[at].oracle && suspicion.evidence == Evidence::execution)
      example.suspicion = suspicion;
}

// An answer that depends on earlier ones, or on chance, is as wrong as any.
void follow_up(Checker& checker, Finding& finding) {
  const Triaged& batch = checker.check_afresh(finding.input(), finding.opcode());
  finding.views = views_of(batch.seen);
  finding.count = std::max<uint64_t>(finding.count, finding.examples.size());
  if (!is_fault(finding.grade) || !finding.words.summary.empty()) return;
  if (const std::optional<size_t> at = find_cause(batch, finding.id)) {
    take_execution(batch, *at, finding);
    finding.condition = find_condition(checker, finding);
    return;
  }
  finding.repeatable = std::ranges::any_of(finding.examples, [&](const Input& example) {
    return example != finding.input() && find_cause(checker.check_afresh(example), finding.id);
  });
}

// One example may be mended, and the fault remain on other rows or operands.
std::vector<Verdict::Fixed> keep_fixed(Checker& checker, std::vector<BaselineEntry> entries,
                                       const Report& report, std::span<const RowId> done) {
  const Setup& setup = checker.setup;
  const auto drop_living = [&](const std::vector<Finding>& findings) {
    std::erase_if(entries, [&](const BaselineEntry& entry) {
      return std::ranges::any_of(findings, [&](const Finding& finding) {
        return setup.baseline.may_be_of(entry, finding);
      });
    });
  };
  drop_living(report.findings);
  const Table& table = checker.target().table;
  for (RowId row = 0; row < table.rows.size() && !entries.empty(); ++row)
    if (checker.target().is_left_out(row))
      std::erase_if(entries,
                    [&](const BaselineEntry& entry) { return entry.lists(table.rows[row].name); });
  // In rounds that double, since the first row mostly settles it.
  RowId row = setup.only_witnesses ? table.rows.size() : 0;
  for (size_t round = 1; row < table.rows.size() && !entries.empty(); round *= 2) {
    Job job(checker);
    for (size_t tried = 0; tried < round && row < table.rows.size(); ++row) {
      if (std::ranges::binary_search(done, row) ||
          std::ranges::none_of(entries, [&](const BaselineEntry& entry) {
            return entry.lists(table.rows[row].name);
          }))
        continue;
      for_each_case(checker.observer, {&row, 1}, 1, std::nullopt, job.sink());
      ++tried;
    }
    job.flush();
    for (Finding& finding : job.tally.findings) setup.judge(finding, grouping_of(setup.rules));
    drop_living(job.tally.findings);
  }
  std::vector<Verdict::Fixed> fixed;
  fixed.reserve(entries.size());
  for (const BaselineEntry& entry : entries)
    fixed.push_back({entry.id, entry.oracle, entry.summary});
  return fixed;
}

// For a reader to search by.
std::vector<std::string> printed_mnemonics(Checker& checker, std::span<const RowId> rows) {
  const Target& target = checker.target();
  std::vector<std::string> mnemonics(target.table.rows.size());
  const size_t reference = checker.setup.oracles.reference;
  for (size_t first = 0; first < rows.size() && reference != kNone; first += Checker::kBatchSize) {
    Oracle& oracle = checker.observer.inquiry(reference).oracle;
    Questions decodes(oracle, kProbeLane);
    for (size_t i = first; i < std::min(rows.size(), first + Checker::kBatchSize); ++i)
      if (!target.table.rows[rows[i]].forms.empty())
        ask_decode(decodes.add(i - first), target.plain_encoding(rows[i]), ENCFUZZ_WANT_TEXT);
    decodes.ask(ENCFUZZ_DECODE, [&](size_t i, const Item& item) {
      if (is_decoded(item)) mnemonics[rows[first + i]] = cut(printable(item.text), " ").first;
    });
  }
  return mnemonics;
}

void label_rows(const Target& target, std::span<const RowId> asked,
                std::span<const std::string> mnemonics, Report& report) {
  const Table& table = target.table;
  report.rows.resize(table.rows.size());
  for (RowId id = 0; id < table.rows.size(); ++id) {
    const Row& row = table.rows[id];
    if (row.has(Flag::pseudo) || target.is_parents(id) || target.is_foreign(id)) continue;
    std::vector<std::string> features = row.features;
    std::erase_if(features, [&](const std::string& name) {
      return matches_any_glob(target.profile.fixed_features, name);
    });
    const bool is_asked = std::ranges::binary_search(asked, id);
    // A stray neighbour of another row's case is too little to say that this one conforms.
    if (!is_asked && !asked.empty()) report.rows[id].compared = 0;
    report.rows[report.labels.size()] = report.rows[id];
    report.labels.push_back({row.name, "", row.partial, is_asked,
                             mnemonics[id].empty() ? row.mnemonic : mnemonics[id],
                             fmt::to_string(fmt::join(features, ","))});
  }
  report.rows.resize(report.labels.size());
  report.count_rows(report.labels, report.rows);
}

void name_hits(const Setup& setup, Report& report) {
  std::vector<uint64_t> all = std::exchange(report.hits, {});
  all.resize(setup.rules.dialects.size() + setup.rules.rules.size());
  size_t next = 0;
  const auto take = [&](const auto& rule) {
    const uint64_t hits = all[next++];
    if (std::ranges::none_of(setup.participants.oracles,
                             [&](const Identity& oracle) { return allows(rule.oracles, oracle); }))
      return;
    report.rule_names.push_back(rule.name);
    report.hits.push_back(hits);
  };
  std::ranges::for_each(setup.rules.dialects, take);
  std::ranges::for_each(setup.rules.rules, take);
}

void count_back_end(const Setup& setup, Report& report) {
  const Target& target = *setup.target;
  for (const OracleFacts& oracle : setup.oracles.facts) {
    if (!target.is_own || setup.only_witnesses || oracle.product != target.table.origin) continue;
    report.back_end_opcodes = std::ranges::count_if(
        oracle.description.rows, [](const Row& row) { return !row.has(Flag::pseudo); });
    if (target.has_additions && !oracle.is_older)
      report.gaps.unreached = target.unknown_opcodes(oracle.description);
  }
}

void list_gaps(const Setup& setup, Report& report) {
  Report::Gaps& gaps = report.gaps;
  gaps = {.absences = setup.oracles.absences,
          .without_baseline = setup.baseline.missing(),
          .only_witnesses = setup.only_witnesses,
          .second_decoder = !setup.witnesses.empty() ||
                            std::ranges::any_of(setup.oracles.facts, [](const OracleFacts& each) {
                              return !each.is_origin && !each.executes();
                            })};
  gaps.foreign_rows = std::ranges::count(setup.target->foreign, true);
  for (RowId row = 0; row < setup.target->table.rows.size(); ++row) {
    gaps.left_out_rows += setup.target->is_left_out(row) && !setup.target->is_parents(row) ? 1 : 0;
    gaps.added_rows += setup.target->is_added(row) ? 1 : 0;
  }
  for (const OracleFacts& oracle : setup.oracles.facts)
    for (RowId row = 0; row < oracle.lacked_by_row.size(); ++row)
      if (const std::string_view feature = oracle.lacked_feature_of(row);
          !feature.empty() && !setup.target->is_left_out(row))
        ++gaps.lacked_rows[{oracle.label, std::string(feature)}];
  const Table& subject = setup.only_witnesses ? setup.witnesses[0]->table : setup.target->table;
  gaps.only_llvm =
      !setup.choices.table.empty() &&
      (subject.origin == kTableGenOrigin || subject.shows_early_clobber ||
       !subject.matches.empty()) &&
      std::ranges::all_of(setup.oracles.facts,
                          [](const Identity& each) { return each.lineage() == kLlvm; }) &&
      std::ranges::all_of(setup.witnesses, [](const auto& each) { return has_dump(each->table); });
  gaps.spare_lineage = setup.choices.oracles.empty() && setup.witnesses.empty() &&
                       setup.target->profile.configures(kBinutils) &&
                       std::ranges::all_of(setup.oracles.facts, [](const OracleFacts& each) {
                         return each.lineage() == kLlvm || each.executes();
                       });
  gaps.has_binutils = setup.installation.has_oracle(std::string(kBinutils));
  for (const OracleFacts& oracle : setup.oracles.facts)
    if (!oracle.description.processor.empty())
      gaps.stand_ins[oracle.label] = oracle.description.processor;
  for (size_t oracle = 0; oracle < setup.oracles.size(); ++oracle)
    if (((report.compared >> oracle) & 1) == 0 && !setup.oracles[oracle].executes())
      gaps.unanswering.push_back(setup.oracles[oracle].label);
  report.is_void =
      report.compared == 0 || (!gaps.unanswering.empty() && !setup.choices.oracles.empty());
}

}  // namespace

std::vector<RowId> all_rows(const Table& table) {
  std::vector<RowId> rows(table.rows.size());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Result<Report> conclude(Checker& checker, Tally tally, const Extent& extent) {
  const Setup& setup = checker.setup;
  const Table& table = checker.target().table;
  checker.collect(tally);
  Report report;
  static_cast<Tally&>(report) = std::move(tally);
  report.target = checker.target().profile.name;
  report.grouping =
      extent.older_grouping.empty() ? grouping_of(setup.rules) : extent.older_grouping;
  const bool every_setting = setup.choices.settings.is_whole();
  const size_t parents = std::ranges::count_if(
      all_rows(table), [&](RowId row) { return checker.target().is_parents(row); });
  report.complete = every_setting && extent.whole_rows && setup.choices.features.empty() &&
                    extent.rows.size() + parents == table.rows.size();
  report.seeds = {extent.seed};
  if (!table.origin.empty()) report.origin = table.origin + " " + table.origin_version;
  report.participants = setup.participants;
  report.choices = setup.choices;
  if (setup.older == nullptr) report.baselines = setup.baseline.files();

  // An oracle may die on the questions that follow, too.
  Tally late;
  checker.on_batch = [&](const Triaged& batch) {
    for (size_t at = 0; at < batch.size(); ++at)
      if (batch[at].sort == Sort::death) late.add_difference(batch, at, setup.grouping());
  };
  std::vector<BaselineEntry> sound = identify_baseline(checker, true);
  report.sort();
  for (Finding& finding : report.findings) {
    follow_up(checker, finding);
    setup.judge(finding, report.grouping);
  }
  report.fixed =
      keep_fixed(checker, std::move(sound), report,
                 std::span(extent.rows).first(extent.whole_rows ? extent.rows.size() : 0));
  const std::vector<std::string> mnemonics = printed_mnemonics(
      checker, std::span(extent.rows).first(extent.unseeded_cases ? extent.rows.size() : 0));
  checker.check({});
  checker.on_batch = nullptr;
  for (Finding& finding : late.findings) {
    setup.judge(finding, grouping_of(setup.rules));
    // One that the baseline lists was asked for. Older checks had other ids for the run's own.
    if (!finding.verdict.empty() || (finding.known && setup.older != nullptr) ||
        report.find(finding.id) != nullptr || !extent.older_grouping.empty())
      continue;
    follow_up(checker, finding);
    report.findings.push_back(std::move(finding));
  }
  if (every_setting && extent.unseeded_cases &&
      extent.rows.size() + std::ranges::count(checker.target().left_out, true) ==
          table.rows.size() &&
      setup.choices.table.empty() && setup.choices.features.empty())
    count_answers(checker, extent.few_samples, report);
  report.sort();

  report.dialects = propose_dialects(checker, extent.rows, report.findings);
  label_rows(checker.target(), extent.rows, mnemonics, report);
  name_hits(setup, report);
  list_gaps(setup, report);
  count_back_end(setup, report);
  ENCFUZZ_CHECK(setup.health());
  return report;
}

}  // namespace encfuzz
