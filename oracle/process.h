// Child processes and file descriptors. Plugins use this too, so it is all here.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace encfuzz {

// Owns a file descriptor.
class OwnedFd {
 public:
  // Moves `fd` out of the way of the low numbers, which a child inherits.
  explicit OwnedFd(int fd = -1) : fd_(fd < 0 ? fd : fcntl(fd, F_DUPFD_CLOEXEC, kFirstFree)) {
    if (fd >= 0) close(fd);
  }
  OwnedFd(OwnedFd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  OwnedFd& operator=(OwnedFd&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~OwnedFd() {
    if (fd_ >= 0) close(fd_);
  }

  int get() const { return fd_; }

 private:
  static constexpr int kFirstFree = 5;

  int fd_;
};

// Owns a child process, and kills it unless it has been waited for. One that could not be started
// is false, with the cause in errno.
class Process {
 public:
  struct Stream {
    int ours;
    int theirs;
  };

  Process() = default;
  Process(Process&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
  Process& operator=(Process&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Process() { stop(); }

  // Runs a program, from the PATH if it has no slash. With `own_group`, a signal that cancels a CI
  // job does not reach it. That group is a new one, or else the `leader`'s.
  static Process spawn(std::vector<std::string> command, const std::vector<Stream>& streams,
                       bool own_group = false, const Process* leader = nullptr) {
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string& word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const Stream& stream : streams)
      posix_spawn_file_actions_adddup2(&actions, stream.ours, stream.theirs);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    if (leader != nullptr) posix_spawnattr_setpgroup(&attributes, leader->id_);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | (own_group ? POSIX_SPAWN_SETPGROUP : 0));
    pid_t id = 0;
    const int error =
        posix_spawnp(&id, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return Process(error == 0 ? id : 0);
  }

  // Runs `body` in a copy of this process, which exits with what it returns, or with its parent.
  // No other thread may be at work, since the copy would have its locks.
  template <typename Body>
  static Process fork(const Body& body) {
    const pid_t id = ::fork();
    if (id != 0) return Process(id > 0 ? id : 0);
    end_with_parent();
    // An exception must not unwind into the parent's frames.
    _exit([&]() noexcept { return body(); }());
  }

  static void end_with_parent() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

  explicit operator bool() const { return id_ > 0; }

  void signal(int number) const {
    if (id_ > 0) kill(id_, number);
  }

  // Of one that leads its group.
  void signal_group(int number) const {
    if (id_ > 0) kill(-id_, number);
  }

  // These give the status as waitpid does.
  int wait(rusage* usage = nullptr) {
    int status = 0;
    while (id_ > 0 && wait4(id_, &status, 0, usage) < 0 && errno == EINTR) {
    }
    id_ = 0;
    return status;
  }

  std::optional<int> status_if_ended() {
    int status = 0;
    if (id_ <= 0 || waitpid(id_, &status, WNOHANG) != id_) return std::nullopt;
    id_ = 0;
    return status;
  }

  // A process that is already ending keeps its own status.
  int stop() {
    signal(SIGKILL);
    return wait();
  }

 private:
  explicit Process(pid_t id) : id_(id) {}

  pid_t id_ = 0;
};

// Keeps an oracle in this process from the terminal, and its crash from leaving a core file.
inline void silence_process() {
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  prctl(PR_SET_DUMPABLE, 0);  // The limit does not stop a core pattern that pipes to a program.
  const int null = open("/dev/null", O_RDWR | O_CLOEXEC);
  dup2(null, STDIN_FILENO);
  dup2(null, STDOUT_FILENO);
  if (std::getenv("ENCFUZZ_ORACLE_STDERR") == nullptr) dup2(null, STDERR_FILENO);
}

}  // namespace encfuzz
