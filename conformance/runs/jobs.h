// Shares a run's tasks among a panel's jobs, and adds up what they find.
#pragma once

#include <deque>
#include <vector>

#include "conformance/runs/row_cases.h"
#include "conformance/runs/run.h"
#include "oracle/parallel.h"

namespace encfuzz {

// One job's checker, fed a case at a time.
class Job {
 public:
  explicit Job(Checker& its_checker) : checker(its_checker), progress(checker.target()) {}

  void push(Case next) {
    pending_.push_back(std::move(next));
    if (pending_.size() == Checker::kBatchSize) flush();
  }

  void flush() {
    if (!pending_.empty()) progress.add(checker.check(pending_));
    pending_.clear();
  }

  CaseSink sink() {
    return [this](Case next) { push(std::move(next)); };
  }

  // All since the last call.
  Progress take_progress() {
    progress.collect(checker);
    return std::exchange(progress, Progress(checker.target()));
  }

  Checker& checker;
  Progress progress;

 private:
  std::vector<Case> pending_;
};

// All that `check` has for these rows.
void push_row_cases(Job& job, std::span<const RowId> rows, uint64_t seed,
                    std::optional<uint64_t> samples);

class Jobs {
 public:
  Jobs(const Target& target, Panel& panel, Scope scope = Scope::everything) {
    for (size_t job = 0; job < panel.oracles.size(); ++job)
      jobs_.emplace_back(checkers_.emplace_back(target, panel, job, scope));
  }

  // Calls `task(job, index)` for each index below `count`. The sum does not depend on who ran what.
  template <typename Task>
  void run(size_t count, Progress& total, const Task& task) {
    parallel_for(jobs_.size(), count, [&](size_t job, size_t index) {
      task(jobs_[job], index);
      jobs_[job].flush();
    });
    for (Job& job : jobs_) total.merge(job.take_progress());
  }

  size_t size() const { return jobs_.size(); }
  Checker& first_checker() { return jobs_[0].checker; }

 private:
  std::deque<Checker> checkers_;
  std::deque<Job> jobs_;
};

}  // namespace encfuzz
