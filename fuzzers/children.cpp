#include "fuzzers/children.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>

namespace encfuzz {
namespace {

constexpr long kMoment = 100'000'000;  // In nanoseconds.

std::string failure_of(int status) {
  if (WIFSIGNALED(status)) return fmt::format("died ({})", strsignal(WTERMSIG(status)));
  return status == 0 ? "" : fmt::format("failed with exit code {}", WEXITSTATUS(status));
}

sigset_t awaited_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM, SIGCHLD}) {
    // Under nohup, a hang-up is not meant for this process.
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (signal != SIGHUP || action.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  return signals;
}

}  // namespace

void hold_stop_signals() {
  const sigset_t signals = awaited_signals();
  sigprocmask(SIG_BLOCK, &signals, nullptr);
}

Result<> Children::start(size_t slot, std::vector<std::string> command,
                         const std::filesystem::path& log) {
  const std::string program = command[0];
  const OwnedFd output(open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644));
  Process child =
      output.get() < 0
          ? Process()
          : Process::spawn(std::move(command),
                           {{output.get(), STDOUT_FILENO}, {output.get(), STDERR_FILENO}}, true);
  if (!child)
    return bad_setup("cannot start {} with the log {}: {}", program, log.native(),
                     std::generic_category().message(errno));
  slots_.emplace(slot, std::move(child));
  return {};
}

void Children::await_signal(long nanoseconds) {
  const timespec moment{0, nanoseconds};
  const sigset_t signals = awaited_signals();
  if (const int signal = sigtimedwait(&signals, nullptr, &moment); signal > 0 && signal != SIGCHLD)
    interrupted_ = true;
  if (interrupted_)
    for (const auto& [slot, child] : slots_) child.signal(SIGTERM);
}

std::optional<Children::Exit> Children::wait() {
  await_signal(kMoment);
  for (auto each = slots_.begin(); each != slots_.end(); ++each) {
    const std::optional<int> status = each->second.status_if_ended();
    if (!status) continue;
    const size_t slot = slots_.extract(each).key();
    // Whoever signals every process of a job may get to the child first.
    if (*status != 0 && !interrupted_) {
      await_signal(0);
      await_signal(kMoment);
    }
    return Exit{slot, failure_of(*status)};
  }
  return std::nullopt;
}

}  // namespace encfuzz
