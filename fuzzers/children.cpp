#include "fuzzers/children.h"

#include <fcntl.h>
#include <sys/prctl.h>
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

Children::~Children() {
  for (const auto& [child, slot] : slots_) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
  }
}

Result<> Children::start(size_t slot, std::vector<std::string> command,
                         const std::filesystem::path& log) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  const int output = open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
  const pid_t child = output < 0 ? -1 : fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0);
    const sigset_t signals = awaited_signals();
    sigprocmask(SIG_UNBLOCK, &signals, nullptr);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    execv(arguments[0], arguments.data());
    _exit(127);
  }
  const std::string cause = std::generic_category().message(errno);
  if (output >= 0) close(output);
  if (child < 0)
    return bad_setup("cannot start {} with the log {}: {}", command[0], log.string(), cause);
  slots_.emplace(child, slot);
  return {};
}

void Children::await_signal(long nanoseconds) {
  const timespec moment{0, nanoseconds};
  const sigset_t signals = awaited_signals();
  if (const int signal = sigtimedwait(&signals, nullptr, &moment); signal > 0 && signal != SIGCHLD)
    interrupted_ = true;
  if (interrupted_)
    for (const auto& [child, slot] : slots_) kill(child, SIGTERM);
}

std::optional<Children::Exit> Children::wait() {
  await_signal(kMoment);
  for (const auto [child, slot] : slots_) {
    if (int status = 0; waitpid(child, &status, WNOHANG) == child) {
      slots_.erase(child);
      // Whoever signals every process of a job may get to the child first.
      if (status != 0 && !interrupted_) {
        await_signal(0);
        await_signal(kMoment);
      }
      return Exit{slot, failure_of(status)};
    }
  }
  return std::nullopt;
}

}  // namespace encfuzz
