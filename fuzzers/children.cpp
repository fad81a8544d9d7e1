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

std::string failure_of(int status) {
  if (WIFSIGNALED(status)) return fmt::format("died ({})", strsignal(WTERMSIG(status)));
  return status == 0 ? "" : fmt::format("failed with exit code {}", WEXITSTATUS(status));
}

}  // namespace

Children::Children() {
  sigemptyset(&awaited_);
  for (const int signal : {SIGINT, SIGTERM, SIGCHLD}) sigaddset(&awaited_, signal);
  sigprocmask(SIG_BLOCK, &awaited_, &before_);
}

Children::~Children() {
  for (const auto& [child, slot] : slots_) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
  }
  sigprocmask(SIG_SETMASK, &before_, nullptr);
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
    sigprocmask(SIG_SETMASK, &before_, nullptr);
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

std::optional<Children::Exit> Children::wait() {
  const timespec moment{0, 100'000'000};
  if (const int signal = sigtimedwait(&awaited_, nullptr, &moment);
      signal == SIGINT || signal == SIGTERM) {
    interrupted_ = true;
    for (const auto& [child, slot] : slots_) kill(child, SIGTERM);
  }
  for (const auto [child, slot] : slots_) {
    if (int status = 0; waitpid(child, &status, WNOHANG) == child) {
      slots_.erase(child);
      return Exit{slot, failure_of(status)};
    }
  }
  return std::nullopt;
}

}  // namespace encfuzz
