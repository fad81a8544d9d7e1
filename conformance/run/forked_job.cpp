#include "conformance/run/forked_job.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "oracle/channel.h"

namespace encfuzz {
namespace {

constexpr std::chrono::milliseconds kWatchEvery{100};

bool send_all(const OwnedFd& socket, const void* data, size_t size) {
  return std::cmp_equal(send(socket.get(), data, size, MSG_NOSIGNAL), size);
}

bool receive_all(const OwnedFd& socket, void* data, size_t size) {
  return std::cmp_equal(recv(socket.get(), data, size, MSG_WAITALL), size);
}

bool load_oracles(Oracles& oracles, std::span<Channel* const> channels) {
  for (size_t i = 0; i < oracles.size(); ++i) {
    auto oracle = open_in_process(oracles.configs[i], channels[i]);
    if (!oracle) return false;
    (*oracle)->expect(oracles[i].description);
    oracles.copies[0][i].swap(*oracle);
    // The isolated one is the parent's, and destroying it would end its worker.
    [[maybe_unused]] const Oracle* const parents = oracle->release();
  }
  return true;
}

void serve(const OwnedFd& socket, Checker& checker, const TallyCodec& codec,
           const ForkedJob::Work& work) {
  Job job(checker);
  for (ForkedJob::Tasks tasks{}; receive_all(socket, &tasks, sizeof tasks);) {
    for (uint64_t task = tasks.first; task < tasks.end; task += tasks.step) work(job, task);
    const std::vector<uint8_t> sum = codec.pack(job.take_tally());
    const uint64_t size = sum.size();
    if (!send_all(socket, &size, sizeof size) || !send_all(socket, sum.data(), size)) return;
  }
}

}  // namespace

void ForkedJob::start(Setup& setup, Scope scope, const TallyCodec& codec, const Work& work) {
  codec_ = codec;
  std::array<int, 2> ends{};
  if (child_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  socket_ = OwnedFd(ends[0]);
  const OwnedFd far_end(ends[1]);
  channels_.clear();
  std::vector<Channel*> channels;
  while (channels.size() < setup.oracles.size()) {
    void* shared =
        mmap(nullptr, sizeof(Channel), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) return;
    channels.push_back(channels_.emplace_back(static_cast<Channel*>(shared)).get());
  }
  std::fflush(nullptr);
  child_ = Process::fork([&] {
    socket_ = OwnedFd();
    silence_process();
    if (!load_oracles(setup.oracles, channels)) return 0;
    Checker checker(setup, 0, scope);
    serve(far_end, checker, codec, work);
    return 0;
  });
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
  const int status = child_.stop();
  const bool killed = is_killed_from_outside(status, hung);
  for (size_t oracle = 0; oracle < channels_.size(); ++oracle) {
    Channel& channel = *channels_[oracle];
    if (channel.asked == channel.answered) continue;
    if (killed) {
      ++job.tally.unreported_deaths[job.checker.setup.oracles[oracle].label].killed;
    } else {
      job.checker.observer.inquiry(oracle).oracle.add_death(
          {channel.operation, blame_item(channel, ending_of(status, hung))});
    }
    return {};
  }
  if (killed || status == 0) return {};
  return bad_setup(
      "a job of the sweep {} outside the oracles, one of which may have damaged its "
      "memory; `check` keeps them apart",
      ending_of(status, hung).words);
}

Result<bool> ForkedJob::run(const Tasks& tasks, Job& job) {
  if (!child_) return false;
  const bool sent = send_all(socket_, &tasks, sizeof tasks);
  const bool hung = sent && !await_answer();
  if (uint64_t size = 0; sent && !hung && receive_all(socket_, &size, sizeof size)) {
    if (std::vector<uint8_t> sum(size); receive_all(socket_, sum.data(), size)) {
      job.tally.merge(codec_.unpack(sum));
      return true;
    }
  }
  ENCFUZZ_CHECK(report_death(job, hung));
  return false;
}

}  // namespace encfuzz
