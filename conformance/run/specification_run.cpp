#include "conformance/run/specification_run.h"

#include <algorithm>
#include <atomic>

namespace encfuzz {
namespace {

constexpr uint64_t kDefaultSamples = 64;
constexpr uint64_t kSamplesOutside = 8;  // For each row of the target's table.
constexpr size_t kOwnRowsPerTask = 32;

bool has_decoder(const OracleFacts& oracle) { return oracle.can(ENCFUZZ_DECODE); }

class SpecificationRun {
 public:
  SpecificationRun(Setup& setup, const CheckOptions& options)
      : setup_(setup),
        target_(*setup.target),
        specification_(*setup.witnesses[0]),
        table_(specification_.table),
        options_(options),
        samples_(options.samples.value_or(kDefaultSamples)),
        partners_(specification_.row_at) {
    if (specification_.names_opcodes && options.only.empty())
      foreign_ = target_.foreign_rows(table_);
    for (RowId row = 0; row < table_.rows.size(); ++row) {
      if (table_.rows[row].has(Flag::pseudo) || (!foreign_.empty() && foreign_[row])) continue;
      labels_.push_back(
          {.name = table_.rows[row].name, .asked = allows(options.only, table_.rows[row].name)});
      if (labels_.back().asked) asked_.emplace_back(row, labels_.size() - 1);
    }
    join_own_rows();
    uses_.resize(labels_.size());
    verdicts_.resize(asked_.size());
  }

  Result<Report> run() {
    ENCFUZZ_CHECK(require_matches(options_.only, table_, setup_.choices.table.string()));
    const bool outside = specification_.complete && options_.only.empty();
    const size_t own_tasks = (target_.table.rows.size() + kOwnRowsPerTask - 1) / kOwnRowsPerTask;
    const size_t tasks = asked_.size() + (outside ? own_tasks + samples_ : 0);
    std::atomic<size_t> done = 0;
    Jobs jobs(setup_);
    Tally tally;
    jobs.run(tasks, tally, [&](Job& job, size_t task) {
      if (task < asked_.size()) {
        push_row(job, asked_[task].first);
        verdicts_[task] =
            first_verdict(job.checker.observer, asked_[task].first, uses_[asked_[task].second]);
      } else {
        push_outside(job, task - asked_.size(), own_tasks);
      }
      if (options_.on_progress) options_.on_progress(++done, tasks);
    });
    ENCFUZZ_TRY(report, conclude(jobs.first_checker(), std::move(tally), {.seed = options_.seed}));
    // The fault may remain on a row that this run left out.
    std::erase_if(report.fixed, [&](const Verdict::Fixed& fixed) {
      const BaselineEntry& entry =
          *std::ranges::find(setup_.baseline.entries(), fixed.id, &BaselineEntry::id);
      const auto left_out = [&](const std::string& name) { return !allows(options_.only, name); };
      return std::ranges::any_of(entry.opcodes.all(), left_out) ||
             std::ranges::any_of(entry.random_opcodes.all(), left_out);
    });
    for (const Finding& finding : report.findings) apply(finding);
    report.verdicts = std::move(verdicts_);
    report.origin = table_.origin + " " + table_.origin_version;
    report.count_rows(labels_, uses_);
    report.complete = options_.only.empty() && !options_.samples;
    report.is_void |= report.counts.exercised == 0;
    report.gaps.foreign_rows = std::ranges::count(foreign_, true);
    report.gaps.outside_witness = !outside && options_.only.empty();
    return std::move(report);
  }

 private:
  // By encoding; or by mnemonic, where the two sides give one instruction other bits.
  void join_own_rows() {
    std::map<std::string_view, RowId> undescribed;
    for (RowId row = 0; row < table_.rows.size(); ++row)
      if (!specification_.is_described(row) && !specification_.mnemonic_of(row).empty())
        undescribed.emplace(specification_.mnemonic_of(row), row);
    for (RowId id = 0; id < partners_.size(); ++id) {
      const Row& own = target_.table.rows[id];
      if (const auto named = undescribed.find(lower_case(own.mnemonic));
          partners_[id] == kNoRow && !own.forms.empty() && named != undescribed.end())
        partners_[id] = named->second;
      own_rows_.emplace(partners_[id], id);
    }
  }

  Case case_of(const Word& word, bool whole_row, bool seeded) const {
    return {.input = {.bytes = Encoding::of(word, specification_.max_length)},
            .whole_row = whole_row,
            .seeded = seeded};
  }

  void push_row(Job& job, RowId row) const {
    const Generator& generator = specification_.generator;
    const std::vector<Form>& forms = table_.rows[row].forms;
    for (const Form& form : forms) {
      std::vector<Word> words{generator.plain(row, form)};
      const Word base = words[0];
      generator.boundaries(form, base, words);
      generator.collisions(form, base, words);
      generator.neighbours(form, base, words);
      for (const Word& word : words) job.push(case_of(word, word == base, false));
    }
    for (uint64_t index = 0; index < samples_ && !forms.empty(); ++index)
      job.push(case_of(generator.sample(row, options_.seed, index), false, true));
    // The target's rows bring each of the oracles' opcodes for it.
    if (!table_.rows[row].usage.is_stated() &&
        std::ranges::all_of(setup_.oracles.facts, has_decoder))
      return;
    for (auto [own, end] = own_rows_.equal_range(row); own != end; ++own)
      job.push({.input = {.bytes = target_.plain_encoding(own->second)},
                .row = own->second,
                .seeded = false});
  }

  // What the oracles accept beyond the source lies in the target's table, or is met by chance.
  void push_outside(Job& job, size_t task, size_t own_tasks) const {
    if (task >= own_tasks)
      return for_each_random_case(target_, options_.seed, task - own_tasks, job.sink());
    const size_t end = std::min((task + 1) * kOwnRowsPerTask, target_.table.rows.size());
    for (RowId row = task * kOwnRowsPerTask; row < end; ++row) {
      for (const Form& form : target_.table.rows[row].forms) {
        job.push(case_of(target_.generator.plain(row, form), false, false));
        for (uint64_t index = 0; index < std::min(samples_, kSamplesOutside); ++index)
          job.push(case_of(target_.generator.sample(row, options_.seed, index), false, true));
      }
    }
  }

  // Before the findings are known, which may contradict the row or give a better reason.
  RowVerdict first_verdict(Observer& observer, RowId row, Tally::RowUse& use) const {
    RowVerdict verdict{.row = table_.rows[row].name};
    for (size_t oracle = 0; oracle < setup_.oracles.size(); ++oracle) {
      const Standing& standing = observer.standing(0, oracle, row);
      RowVerdict::Opinion& opinion = verdict.opinions.emplace_back();
      const OracleFacts& facts = setup_.oracles[oracle];
      const bool has_descriptor = facts.has_opcodes() && specification_.is_described(row);
      if (has_descriptor && table_.rows[row].usage.is_stated())
        use.checked |= bit_of(Kind::descriptor);
      if (facts.has_opcodes() && !has_decoder(facts) && !table_.rows[row].forms.empty()) {
        use.checked |= bit_of(Kind::validity);
        if (!has_descriptor) continue;
        use.checked |= bit_of(Kind::length) | bit_of(Kind::decode) | bit_of(Kind::reencode);
        opinion.status = RowVerdict::Status::confirmed;
        if (specification_.mnemonic_of(row).empty()) opinion.unchecked.emplace_back("mnemonic");
        continue;
      }
      if (standing.outcome == Standing::Outcome::unanswered) {
        opinion.gap = table_.rows[row].forms.empty() ? RowVerdict::Gap::no_encoding
                                                     : RowVerdict::Gap::no_answer;
        continue;
      }
      use.checked |= bit_of(Kind::crash) | bit_of(Kind::validity);
      if (standing.outcome == Standing::Outcome::refused) continue;
      use.checked |= bit_of(Kind::length) | bit_of(Kind::decode);
      if (!standing.has_row() || !standing.missing_feature->empty()) continue;
      opinion.status = RowVerdict::Status::confirmed;
      const bool silent = standing.text.empty() && !setup_.oracles[oracle].has_opcodes();
      if (specification_.mnemonic_of(row).empty() || silent)
        opinion.unchecked.emplace_back("mnemonic");
      for (const IdleField& field : *standing.idle_fields)
        opinion.unchecked.push_back("field " + field.name);
      for (const std::string& name : standing.unplaced_fields)
        if (std::ranges::count(*standing.idle_fields, name, &IdleField::name) == 0)
          opinion.unchecked.push_back("the operand of field " + name);
    }
    return verdict;
  }

  // A finding on a descriptor has the target's name for the row.
  RowId row_named(const std::string& name) const {
    const RowId row = table_.row_index.find(name);
    const RowId own = target_.table.row_index.find(name);
    return row != kNoRow || own == kNoRow ? row : partners_[own];
  }

  void apply(const Finding& finding) {
    using Status = RowVerdict::Status;
    for (size_t oracle = 0; oracle < setup_.oracles.size(); ++oracle) {
      const auto reach = finding.reaches.find(setup_.oracles[oracle].series());
      if (reach == finding.reaches.end() || reach->second.source != table_.origin) continue;
      for (const auto& [name, seeded] : reach->second.opcodes) {
        const RowId row = row_named(name);
        const auto place =
            std::ranges::lower_bound(asked_, row, {}, &std::pair<RowId, size_t>::first);
        if (place == asked_.end() || place->first != row) continue;
        RowVerdict::Opinion& opinion = verdicts_[place - asked_.begin()].opinions[oracle];
        if (is_fault(finding.grade)
                ? opinion.status == Status::contradicted
                : opinion.status != Status::not_checked ||
                      opinion.gap != RowVerdict::Gap::no_case || !opinion.finding.empty())
          continue;
        if (is_fault(finding.grade)) opinion.status = Status::contradicted;
        opinion.finding = finding.id;
      }
    }
  }

  Setup& setup_;
  const Target& target_;
  const Specification& specification_;
  const Table& table_;
  const CheckOptions& options_;
  uint64_t samples_;
  std::vector<RowId> partners_;  // The specification's rows, by those of the target's table.
  std::multimap<RowId, RowId> own_rows_;  // The reverse.
  std::vector<bool> foreign_;
  std::vector<Report::RowLabel> labels_;  // The report counts the specification's rows.
  std::vector<Tally::RowUse> uses_;
  std::vector<std::pair<RowId, size_t>> asked_;  // With their places in those.
  std::vector<RowVerdict> verdicts_;             // As `asked_`.
};

}  // namespace

Result<Report> run_specification(Setup& setup, const CheckOptions& options) {
  return SpecificationRun(setup, options).run();
}

}  // namespace encfuzz
