// A job in a forked copy of this process, with the oracles loaded into it. Nothing crosses between
// processes but the sum of many tasks, which spares a sweep a third of its time.
#pragma once

#include <functional>

#include "conformance/run/jobs.h"
#include "oracle/process.h"

namespace encfuzz {

// How a tally crosses between processes.
struct TallyCodec {
  std::vector<uint8_t> (*pack)(const Tally& tally);
  Tally (*unpack)(std::span<const uint8_t> bytes);
};

class ForkedJob {
 public:
  using Work = std::function<void(Job& job, uint64_t task)>;
  struct Tasks {
    uint64_t first;
    uint64_t end;
    uint64_t step;
  };

  // Unless it is running. No other thread may be at work, since a fork would copy its locks.
  void start(Setup& setup, Scope scope, const TallyCodec& codec, const Work& work);

  // False, with nothing added, if the process crashed, hung or was never started. The caller then
  // runs the tasks with the job's isolated oracles, which have been told of the death.
  Result<bool> run(const Tasks& tasks, Job& job);

 private:
  struct Unmap {
    void operator()(Channel* channel) const;
  };

  bool await_answer();
  Result<> report_death(Job& job, bool hung);

  TallyCodec codec_{};
  OwnedFd socket_;
  std::vector<std::unique_ptr<Channel, Unmap>> channels_;  // By oracle.
  Process child_;
};

}  // namespace encfuzz
