#include "conformance/runs/forked_job.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "conformance/runs/progress_json.h"

namespace encfuzz {
namespace {

constexpr unsigned kSecondsPerTask = 10;

bool send_all(const Descriptor& socket, const void* data, size_t size) {
  return std::cmp_equal(send(socket.get(), data, size, MSG_NOSIGNAL), size);
}

bool receive_all(const Descriptor& socket, void* data, size_t size) {
  return std::cmp_equal(recv(socket.get(), data, size, MSG_WAITALL), size);
}

bool load_oracles(Panel& panel) {
  for (size_t party = 0; party < panel.parties.size(); ++party) {
    auto oracle = open_in_process(panel.configs[party]);
    if (!oracle) return false;
    (*oracle)->expect(panel.parties[party].description);
    panel.oracles[0][party].swap(*oracle);
    // The isolated one is the parent's, and destroying it would end its worker.
    [[maybe_unused]] const Oracle* const parents = oracle->release();
  }
  return true;
}

void serve(const Descriptor& socket, const Target& target, Panel& panel, Scope scope,
           const ForkedJob::Work& work) {
  if (!load_oracles(panel)) return;
  Job job(target, panel, 0, scope);
  for (ForkedJob::Tasks tasks{}; receive_all(socket, &tasks, sizeof tasks);) {
    for (uint64_t task = tasks.first; task < tasks.end; task += tasks.step) {
      alarm(kSecondsPerTask);
      work(job, task);
    }
    job.flush();
    alarm(0);
    const std::vector<uint8_t> sum = Json::to_cbor(to_json(job.take_progress()));
    const uint64_t size = sum.size();
    if (!send_all(socket, &size, sizeof size) || !send_all(socket, sum.data(), size)) return;
  }
}

}  // namespace

void ForkedJob::start(const Target& target, Panel& panel, Scope scope, const Work& work) {
  std::array<int, 2> ends{};
  if (child_ > 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  socket_ = Descriptor(ends[0]);
  const Descriptor far_end(ends[1]);
  std::fflush(nullptr);
  child_ = fork();
  if (child_ != 0) return;
  socket_ = Descriptor();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  silence_process();
  try {
    serve(far_end, target, panel, scope, work);
  } catch (...) {
    _exit(1);  // It must not unwind into the parent's frames.
  }
  _exit(0);
}

bool ForkedJob::run(const Tasks& tasks, const Target& target, Progress& progress) {
  uint64_t size = 0;
  if (child_ > 0 && send_all(socket_, &tasks, sizeof tasks) &&
      receive_all(socket_, &size, sizeof size)) {
    std::vector<uint8_t> sum(size);
    if (receive_all(socket_, sum.data(), size)) {
      if (auto part = read_progress(Json::from_cbor(sum), target)) {
        progress.merge(std::move(*part));
        return true;
      }
    }
  }
  stop();
  return false;
}

void ForkedJob::stop() {
  if (child_ > 0) {
    kill(child_, SIGKILL);
    waitpid(child_, nullptr, 0);
  }
  child_ = 0;
}

}  // namespace encfuzz
