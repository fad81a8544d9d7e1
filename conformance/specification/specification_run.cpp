#include "conformance/specification/specification_run.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <deque>

#include "conformance/runs/row_cases.h"
#include "conformance/specification/specification_check.h"
#include "oracle/parallel.h"

namespace encfuzz {
namespace {

using Status = RowVerdict::Status;

constexpr uint64_t kDefaultSamples = 64;
constexpr uint64_t kSamplesOutside = 8;  // For each row of the target's table.
constexpr size_t kOwnRowsPerTask = 32;

class SpecificationRun {
 public:
  SpecificationRun(const Target& target, Panel& panel, const CheckOptions& options)
      : target_(target),
        panel_(panel),
        specification_(*panel.specifications[0]),
        table_(specification_.table),
        options_(options),
        samples_(options.samples.value_or(kDefaultSamples)),
        checked_(table_.rows.size()) {
    for (size_t job = 0; job < panel.oracles.size(); ++job) {
      checkers_.emplace_back(target, panel, job);
      progress_.emplace_back(target);
    }
    for (RowId row = 0; row < table_.rows.size(); ++row)
      if (allows(options.only, table_.rows[row].name) && !table_.rows[row].has(Flag::pseudo))
        rows_.push_back(row);
    verdicts_.resize(rows_.size());
  }

  Result<RunReport> run(Baseline& baseline) {
    ENCFUZZ_CHECK(require_matches(options_.only, table_, panel_.choices.table));
    const bool outside = specification_.complete && options_.only.empty();
    const size_t own_tasks = (target_.table.rows.size() + kOwnRowsPerTask - 1) / kOwnRowsPerTask;
    const size_t tasks = rows_.size() + (outside ? own_tasks + samples_ : 0);
    std::atomic<size_t> done = 0;
    parallel_for(checkers_.size(), tasks, [&](size_t job, size_t task) {
      if (task < rows_.size()) {
        check(job, row_cases(rows_[task]));
        verdicts_[task] = first_verdict(checkers_[job].specification_check(0), rows_[task]);
      } else {
        check(job, outside_cases(task - rows_.size(), own_tasks));
      }
      if (options_.on_progress) options_.on_progress(++done, tasks);
    });
    for (size_t job = 1; job < progress_.size(); ++job) {
      progress_[job].collect(checkers_[job]);
      progress_[0].merge(std::move(progress_[job]));
    }
    RunReport report = conclude(checkers_[0], progress_[0], baseline, {});
    // The fault may remain on a row that this run left out.
    std::erase_if(report.fixed, [&](const BaselineEntry& entry) {
      return std::ranges::any_of(
          entry.opcodes, [&](const std::string& name) { return !allows(options_.only, name); });
    });
    report.seed = options_.seed;
    describe(report, outside);
    ENCFUZZ_CHECK(panel_.health());
    return report;
  }

 private:
  Case case_of(const Word& word, bool whole_row, bool seeded) const {
    return {.input = {.bytes = Encoding::of(word, specification_.max_length)},
            .whole_row = whole_row,
            .seeded = seeded};
  }

  std::vector<Case> row_cases(RowId row) const {
    const Generator& generator = specification_.generator;
    std::vector<Case> cases;
    for (const Form& form : table_.rows[row].forms) {
      std::vector<Word> words{generator.plain(row, form)};
      const Word base = words[0];
      generator.boundaries(form, base, words);
      generator.collisions(form, base, words);
      generator.neighbours(form, base, words);
      for (const Word& word : words) cases.push_back(case_of(word, word == base, false));
    }
    for (uint64_t index = 0; index < samples_ && !cases.empty(); ++index)
      cases.push_back(case_of(generator.sample(row, options_.seed, index), false, true));
    return cases;
  }

  // What the oracles accept beyond the source lies in the target's table, or is met by chance.
  std::vector<Case> outside_cases(size_t task, size_t own_tasks) const {
    std::vector<Case> cases;
    if (task >= own_tasks) {
      for_each_random_case(target_, options_.seed, task - own_tasks,
                           [&](Case next) { cases.push_back(std::move(next)); });
      return cases;
    }
    const size_t end = std::min((task + 1) * kOwnRowsPerTask, target_.table.rows.size());
    for (RowId row = task * kOwnRowsPerTask; row < end; ++row) {
      for (const Form& form : target_.table.rows[row].forms) {
        cases.push_back(case_of(target_.generator.plain(row, form), false, false));
        for (uint64_t index = 0; index < std::min(samples_, kSamplesOutside); ++index)
          cases.push_back(
              case_of(target_.generator.sample(row, options_.seed, index), false, true));
      }
    }
    return cases;
  }

  void check(size_t job, std::span<const Case> cases) {
    for (size_t first = 0; first < cases.size(); first += Checker::kBatchSize)
      progress_[job].add(checkers_[job].check(
          cases.subspan(first, std::min(Checker::kBatchSize, cases.size() - first))));
  }

  // Before the findings are known, which may contradict the row or give a better reason.
  RowVerdict first_verdict(SpecificationCheck& check, RowId row) {
    RowVerdict verdict{.row = table_.rows[row].name};
    for (size_t party = 0; party < panel_.parties.size(); ++party) {
      Survey& survey = check.survey(party);
      const Standing& standing = survey.standing(row);
      RowVerdict::Opinion& opinion = verdict.opinions.emplace_back();
      const auto ran = [&](Kind kind) { checked_[row] |= 1U << static_cast<unsigned>(kind); };
      if (standing.outcome == Standing::Outcome::unanswered) {
        opinion.reason = table_.rows[row].forms.empty()
                             ? "the source gives no encoding"
                             : panel_.parties[party].name + " answers for none of its encodings";
        continue;
      }
      ran(Kind::crash);
      ran(Kind::validity);
      if (standing.outcome == Standing::Outcome::refused) continue;
      ran(Kind::length);
      ran(Kind::decode);
      if (!standing.has_row() || !survey.missing_feature(row).empty()) continue;
      opinion.status = Status::confirmed;
      const bool silent = standing.text.empty() && !panel_.parties[party].has_opcodes();
      if (specification_.mnemonic_of(row).empty() || silent)
        opinion.unchecked.emplace_back("mnemonic");
      for (const IdleField& field : survey.idle_fields(row))
        opinion.unchecked.push_back("field " + field.name);
    }
    return verdict;
  }

  void apply(const Finding& finding, const std::vector<size_t>& places) {
    if (finding.stage != table_.origin) return;
    for (size_t party = 0; party < panel_.parties.size(); ++party) {
      const auto reach = finding.reaches.find(panel_.parties[party].series);
      if (reach == finding.reaches.end()) continue;
      for (const auto& [name, seeded] : reach->second.opcodes) {
        const RowId row = table_.row_index.find(name);
        if (row == kNoRow || places[row] == rows_.size()) continue;
        RowVerdict::Opinion& opinion = verdicts_[places[row]].opinions[party];
        if (is_fault(finding.grade)
                ? opinion.status == Status::contradicted
                : opinion.status != Status::not_checked || !opinion.reason.empty())
          continue;
        if (is_fault(finding.grade)) opinion.status = Status::contradicted;
        opinion.reason = finding.summary;
        opinion.finding = finding.id;
      }
    }
  }

  // The report counts the specification's rows, and not the target's.
  void describe(RunReport& report, bool outside) {
    std::vector<size_t> places(table_.rows.size(), rows_.size());
    for (size_t i = 0; i < rows_.size(); ++i) places[rows_[i]] = i;
    for (const Finding& finding : report.findings) apply(finding, places);
    for (RowVerdict& verdict : verdicts_)
      for (RowVerdict::Opinion& opinion : verdict.opinions)
        if (opinion.status == Status::not_checked && opinion.reason.empty())
          opinion.reason = "no case reached the row";
    report.verdicts = std::move(verdicts_);
    report.origin = table_.origin + " " + table_.origin_version;
    report.described =
        std::ranges::count_if(table_.rows, [](const Row& row) { return !row.has(Flag::pseudo); });
    report.partial = 0;
    report.exercised = 0;
    report.rows_checked = {};
    for (const RowId row : rows_) {
      if (checked_[row] != 0) ++report.exercised;
      if (checked_[row] == 0) report.not_exercised.push_back(table_.rows[row].name);
      for (size_t kind = 0; kind < kKindNames.size(); ++kind)
        report.rows_checked[kind] += (checked_[row] >> kind) & 1;
    }
    if (report.void_because.empty() && report.exercised == 0)
      report.void_because = "nothing was compared: no oracle answered for any of the run's rows";
    if (!outside && options_.only.empty())
      report.notices.push_back(
          fmt::format("not checked: encodings outside {}, which does not cover the whole target",
                      specification_.name));
  }

  const Target& target_;
  Panel& panel_;
  const Specification& specification_;
  const Table& table_;
  const CheckOptions& options_;
  uint64_t samples_;
  std::deque<Checker> checkers_;
  std::vector<Progress> progress_;
  std::vector<RowId> rows_;
  std::vector<RowVerdict> verdicts_;  // As `rows_`.
  std::vector<KindSet> checked_;      // By row.
};

}  // namespace

Result<RunReport> run_specification(const Target& target, Panel& panel, Baseline baseline,
                                    const CheckOptions& options) {
  return SpecificationRun(target, panel, options).run(baseline);
}

}  // namespace encfuzz
