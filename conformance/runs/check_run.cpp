#include "conformance/runs/check_run.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>

#include "conformance/runs/jobs.h"
#include "tables/spelling.h"
#include "tables/text.h"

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
    ENCFUZZ_CHECK(require_matches(options_.only, target_.table, target_.profile.name));
    check_rows();
    ENCFUZZ_CHECK(jobs_.first_checker().panel().health());
    return std::move(total_);
  }

  Result<RunReport> finish(Baseline& baseline) {
    replay_triggers();
    Checker& checker = jobs_.first_checker();
    const std::vector<KindSet> checked = total_.checked;
    RunReport report = conclude(checker, std::move(total_), baseline, rows_,
                                options_.shard.count == 1 && !options_.samples);
    const auto is_compared = [&](RowId row) { return (checked[row] & ~bit_of(Kind::crash)) != 0; };
    if (report.void_because.empty() && std::ranges::none_of(rows_, is_compared))
      report.void_because = "nothing was compared: no oracle answered for any of the run's rows";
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
        push_row_cases(job,
                       std::span(rows_).subspan(first, std::min(per_task, rows_.size() - first)),
                       options_.seed, options_.samples);
      }
      if (options_.on_progress) options_.on_progress(++done, tasks);
    });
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

bool has_match(const std::string& glob, const Table& table) {
  return std::ranges::any_of(table.rows,
                             [&](const Row& row) { return matches_glob(glob, row.name); });
}

Result<> require_matches(std::span<const std::string> globs, const Table& table,
                         std::string_view name) {
  for (const std::string& glob : globs)
    if (!has_match(glob, table))
      return bad_input("no row of {0} matches {1}{2}; `encfuzz table show {0}` lists them", name,
                       printable(glob), did_you_mean(glob, table));
  return {};
}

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
