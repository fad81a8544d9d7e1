// Shares a run's tasks among its jobs, and adds up what they find.
#pragma once

#include <deque>

#include "conformance/run/checker.h"
#include "conformance/run/row_cases.h"
#include "oracle/parallel.h"

namespace encfuzz {

// One of `count` parts of a run. It takes every count-th task, so that all have like work.
struct Shard {
  static Result<Shard> parse(std::string_view text);  // `I/N`.

  uint64_t share_of(uint64_t tasks) const { return (tasks + count - 1 - index) / count; }
  uint64_t task(uint64_t own) const { return (own * count) + index; }

  uint64_t index = 0;
  uint64_t count = 1;
};

// A checker, fed a case at a time.
class Job {
 public:
  explicit Job(Checker& its_checker) : checker(its_checker) {}

  void push(Case next) {
    pending_.push_back(std::move(next));
    if (pending_.size() == Checker::kBatchSize) flush();
  }

  void check(std::span<const Case> cases) {
    tally.add(checker.check(cases), checker.setup.grouping());
  }

  void flush() {
    if (!pending_.empty()) check(pending_);
    pending_.clear();
  }

  CaseSink sink() {
    return [this](Case next) { push(std::move(next)); };
  }

  // All since the last call.
  Tally take_tally() {
    flush();
    checker.collect(tally);
    return std::exchange(tally, {});
  }

  Checker& checker;
  Tally tally;

 private:
  std::vector<Case> pending_;
};

class Jobs {
 public:
  explicit Jobs(Setup& setup, Scope scope = Scope::everything);

  // Calls `task(job, index)` for each index below `count`. The sum does not depend on who ran what.
  template <typename Task>
  void run(size_t count, Tally& total, const Task& task) {
    parallel_for(jobs_.size(), count, [&](size_t job, size_t index) {
      task(jobs_[job], index);
      jobs_[job].flush();
    });
    for (Job& job : jobs_) total.merge(job.take_tally());
  }

  size_t size() const { return jobs_.size(); }
  Checker& first_checker() { return checkers_[0]; }

 private:
  std::deque<Checker> checkers_;
  std::deque<Job> jobs_;
};

}  // namespace encfuzz
