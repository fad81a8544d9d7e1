// A job in a forked copy of this process, with the oracles loaded into it. Nothing crosses between
// processes but the sum of many tasks, which spares a sweep a third of its time.
#pragma once

#include <sys/types.h>

#include <functional>

#include "conformance/runs/jobs.h"
#include "oracle/process.h"

namespace encfuzz {

class ForkedJob {
 public:
  using Work = std::function<void(Job& job, uint64_t task)>;
  struct Tasks {
    uint64_t first;
    uint64_t end;
    uint64_t step;
  };

  ForkedJob() = default;
  ForkedJob(const ForkedJob&) = delete;
  ForkedJob& operator=(const ForkedJob&) = delete;
  ~ForkedJob() { stop(); }

  // Unless it is running. No other thread may be at work, since a fork would copy its locks.
  void start(const Target& target, Panel& panel, Scope scope, const Work& work);

  // False, with nothing added, if the process crashed, hung or was never started. The caller then
  // runs the tasks with the job's isolated oracles, which have been told of the death.
  Result<bool> run(const Tasks& tasks, Job& job);

 private:
  struct Unmap {
    void operator()(Channel* channel) const;
  };

  bool await_answer();
  Result<> report_death(Job& job, bool hung);
  int stop();

  pid_t child_ = 0;
  Descriptor socket_;
  std::vector<std::unique_ptr<Channel, Unmap>> channels_;  // By party.
};

}  // namespace encfuzz
