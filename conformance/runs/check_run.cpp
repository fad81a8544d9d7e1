#include "conformance/runs/check_run.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>

#include "conformance/runs/jobs.h"
#include "tables/operand_sets.h"
#include "tables/spelling.h"

namespace encfuzz {
namespace {

constexpr uint64_t kRandomBlocks = 64;  // In a default run.
constexpr size_t kRowsPerTask = 4;
// A row without encodings is a single case, and some oracles are slow to start on a batch.
constexpr size_t kBareRowsPerTask = 256;

class CheckRun {
 public:
  CheckRun(const Target& target, Panel& panel, const CheckOptions& options, Progress progress)
      : target_(target), options_(options), jobs_(target, panel), total_(std::move(progress)) {
    for (RowId row = 0; row < target.table.rows.size(); ++row)
      if (allows(options.only, target.table.rows[row].name)) rows_.push_back(row);
  }

  Result<Progress> run_shard() {
    if (rows_.empty() && !options_.only.empty())
      return bad_input("no row of {} matches {}{}; `encfuzz table show {}` lists them",
                       target_.profile.name, fmt::join(options_.only, " or "),
                       did_you_mean(options_.only[0], target_.table), target_.profile.name);
    check_rows();
    ENCFUZZ_CHECK(jobs_.first_checker().panel().health());
    return std::move(total_);
  }

  Result<RunReport> finish(Baseline& baseline) {
    replay_triggers();
    Checker& checker = jobs_.first_checker();
    baseline.identify(checker);
    RunReport report = conclude(checker, total_, baseline, rows_);
    report.seed = options_.seed;
    ENCFUZZ_CHECK(checker.panel().health());
    return report;
  }

 private:
  uint64_t random_blocks() const {
    if (!options_.only.empty() || !target_.has_encodings) return 0;
    const uint64_t usual = std::max<int64_t>(target_.profile.samples, 1);
    return ((kRandomBlocks * options_.samples.value_or(usual)) + usual - 1) / usual;
  }

  void check_rows() {
    const size_t per_task = target_.has_encodings ? kRowsPerTask : kBareRowsPerTask;
    const size_t row_tasks = (rows_.size() + per_task - 1) / per_task;
    const size_t tasks = options_.shard.share_of(row_tasks + random_blocks());
    std::atomic<size_t> done = 0;
    jobs_.run(tasks, total_, [&](Job& job, size_t own) {
      const size_t task = options_.shard.task(own);
      if (task >= row_tasks) {
        for_each_random_case(target_, options_.seed, task - row_tasks, job.sink());
      } else {
        const size_t first = task * per_task;
        check_some(job, std::span(rows_).subspan(first, std::min(per_task, rows_.size() - first)));
      }
      if (options_.on_progress) options_.on_progress(++done, tasks);
    });
  }

  void check_some(Job& job, std::span<const RowId> rows) const {
    std::vector<Instruction> unencodable;
    for (const RowId row : rows) {
      for_each_row_case(target_, row, options_.seed, options_.samples, job.sink());
      auto sets =
          unencodable_operand_sets(target_.decoder, target_.encoder, target_.generator, row);
      if (budget_of(target_, row) != nullptr && !sets.empty())
        sets = {sets[stable_hash(target_.table.rows[row].name) % sets.size()]};
      unencodable.insert(unencodable.end(), sets.begin(), sets.end());
    }
    for (Case& text : job.checker.print_cases(unencodable)) job.push(std::move(text));
  }

  // Which rows a sample shows a fault on is luck. So each fault's operands go to the other rows
  // that have the same fields.
  void replay_triggers() {
    std::vector<std::vector<std::pair<RowId, const Form*>>> by_layout(target_.table.layouts.size());
    for (const RowId row : rows_)
      if (budget_of(target_, row) == nullptr)
        for (const Form& form : target_.table.rows[row].forms)
          by_layout[form.layout].emplace_back(row, &form);
    const std::vector<Finding> findings = total_.tally.findings();
    jobs_.run(findings.size(), total_, [&](Job& job, size_t index) {
      const std::vector<std::string> reached = findings[index].opcodes();
      for (const auto& [layout, trigger] : findings[index].triggers) {
        for (const auto& [row, form] : by_layout[layout]) {
          if (std::ranges::binary_search(reached, target_.table.rows[row].name)) continue;
          Input input = trigger;
          input.bytes = target_.transplant(input.bytes, *form);
          job.push({.input = input, .row = row, .whole_row = false});
        }
      }
    });
  }

  const Target& target_;
  const CheckOptions& options_;
  Jobs jobs_;
  std::vector<RowId> rows_;
  Progress total_;
};

}  // namespace

Result<RunReport> run_check(const Target& target, Panel& panel, Baseline baseline,
                            const CheckOptions& options) {
  ENCFUZZ_TRY(progress, check_shard(target, panel, options));
  return finish_check(target, panel, std::move(baseline), options, std::move(progress));
}

Result<Progress> check_shard(const Target& target, Panel& panel, const CheckOptions& options) {
  return CheckRun(target, panel, options, Progress(target)).run_shard();
}

Result<RunReport> finish_check(const Target& target, Panel& panel, Baseline baseline,
                               const CheckOptions& options, Progress progress) {
  return CheckRun(target, panel, options, std::move(progress)).finish(baseline);
}

}  // namespace encfuzz
