#include "conformance/runs/forked_job.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include <poll.h>
#include <sys/mman.h>
#include "conformance/runs/progress_json.h"
#include "oracle/channel.h"

namespace encfuzz {
namespace {

constexpr std::chrono::milliseconds kWatchEvery{100};

bool send_all(const Descriptor& socket, const void* data, size_t size) {
  return std::cmp_equal(send(socket.get(), data, size, MSG_NOSIGNAL), size);
}

bool receive_all(const Descriptor& socket, void* data, size_t size) {
  return std::cmp_equal(recv(socket.get(), data, size, MSG_WAITALL), size);
}

bool load_oracles(Panel& panel, std::span<Channel* const> channels) {
  for (size_t party = 0; party < panel.parties.size(); ++party) {
    auto oracle = open_in_process(panel.configs[party], channels[party]);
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
  Checker checker(target, panel, 0, scope);
  Job job(checker);
  for (ForkedJob::Tasks tasks{}; receive_all(socket, &tasks, sizeof tasks);) {
    for (uint64_t task = tasks.first; task < tasks.end; task += tasks.step) work(job, task);
    job.flush();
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
  channels_.clear();
  std::vector<Channel*> channels;
  while (channels.size() < panel.parties.size()) {
    void* shared =
        mmap(nullptr, sizeof(Channel), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) return;
    channels.push_back(channels_.emplace_back(static_cast<Channel*>(shared)).get());
  }
  std::fflush(nullptr);
  child_ = fork();
  if (child_ != 0) return;
  socket_ = Descriptor();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  silence_process();
  try {
    if (load_oracles(panel, channels)) serve(far_end, target, panel, scope, work);
  } catch (...) {
    _exit(1);  // It must not unwind into the parent's frames.
  }
  _exit(0);
}

void ForkedJob::Unmap::operator()(Channel* channel) const { munmap(channel, sizeof(Channel)); }

// False if one question takes too long. It counts ticks, so that a suspended run sees no hang.
bool ForkedJob::await_answer() {
  uint64_t position = 0;
  std::chrono::milliseconds stalled{0};
  for (pollfd answer{socket_.get(), POLLIN, 0}; poll(&answer, 1, kWatchEvery.count()) <= 0;) {
    uint64_t now = 0;
    for (const auto& channel : channels_)
      if (channel->asked != channel->answered)
        now = (uint64_t{channel->asked} << 32) | channel->first_pending();
    stalled = now != 0 && now == position ? stalled + kWatchEvery : kWatchEvery;
    position = now;
    if (stalled >= Isolation().hang_after) return false;
  }
  return true;
}

Result<> ForkedJob::report_death(Job& job, bool hung) {
  const int status = stop();
  const bool killed = is_killed_from_outside(status, hung);
  for (size_t party = 0; party < channels_.size(); ++party) {
    Channel& channel = *channels_[party];
    if (channel.asked == channel.answered) continue;
    if (killed) {
      ++job.progress.unreported_deaths[job.checker.panel().parties[party].label].killed;
    } else {
      job.checker.oracle(party).add_death(
          {channel.operation, blame_item(channel, cause_of_death(status, hung))});
    }
    return {};
  }
  if (killed || status == 0) return {};
  return bad_setup(
      "a job of the sweep {} outside the oracles, one of which may have damaged its "
      "memory; `check` keeps them apart",
      cause_of_death(status, hung));
}

Result<bool> ForkedJob::run(const Tasks& tasks, Job& job) {
  if (child_ <= 0) return false;
  const bool sent = send_all(socket_, &tasks, sizeof tasks);
  const bool hung = sent && !await_answer();
  if (uint64_t size = 0; sent && !hung && receive_all(socket_, &size, sizeof size)) {
    if (std::vector<uint8_t> sum(size); receive_all(socket_, sum.data(), size)) {
      ENCFUZZ_TRY(part, read_progress(Json::from_cbor(sum), job.checker.target()));
      job.progress.merge(std::move(part));
      return true;
    }
  }
  ENCFUZZ_CHECK(report_death(job, hung));
  return false;
}

// A process that is already ending keeps its own status.
int ForkedJob::stop() {
  int status = 0;
  if (child_ > 0) {
    kill(child_, SIGKILL);
    waitpid(child_, &status, 0);
  }
  child_ = 0;
  return status;
}

}  // namespace encfuzz
