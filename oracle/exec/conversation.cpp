#include "oracle/exec/conversation.h"

#include <poll.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr std::chrono::milliseconds kGlance{20};
constexpr std::chrono::milliseconds kTimeToEnd{200};
constexpr size_t kPipeSize = size_t{1} << 16;
constexpr int kSignalCodes = 128;  // A shell exits with this plus the signal of its command.

struct Pipe {
  Pipe() {
    std::array ends{-1, -1};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return;
    from = OwnedFd(ends[0]);
    to = OwnedFd(ends[1]);
  }

  OwnedFd from;
  OwnedFd to;
};

// Closes `source` at its end.
void read_more(OwnedFd& source, std::string& text) {
  std::array<char, kPipeSize> block;
  const ssize_t size = read(source.get(), block.data(), block.size());
  if (size > 0) text.append(block.data(), size);
  if (size == 0) source = OwnedFd();
}

}  // namespace

Result<Conversation> Conversation::start(const std::string& command, const std::string& target) {
  Pipe lifeline;
  Pipe input;
  Pipe output;
  Pipe errors;
  Conversation started;
  // The pipe closes however this process dies, and a program that hangs would not notice.
  started.watcher_ = Process::spawn({"/bin/sh", "-c", "exec >&- 2>&-; read -r _; kill -9 0"},
                                    {{lifeline.from.get(), STDIN_FILENO}}, true);
  if (started.watcher_)
    started.program_ = Process::spawn(
        {"env", "ENCFUZZ_TARGET=" + target, "/bin/sh", "-c", "ulimit -c 0; " + command},
        {{input.from.get(), STDIN_FILENO},
         {output.to.get(), STDOUT_FILENO},
         {errors.to.get(), STDERR_FILENO}},
        true, &started.watcher_);
  if (!started.program_) return bad_setup("cannot start it: {}", std::strerror(errno));
  fcntl(input.to.get(), F_SETFL, O_NONBLOCK);
  started.lifeline_ = std::move(lifeline.to);
  started.input_ = std::move(input.to);
  started.far_input_ = std::move(input.from);
  started.output_ = std::move(output.from);
  started.errors_ = std::move(errors.from);
  return started;
}

void Conversation::send(std::string lines) {
  unsent_ = std::move(lines);
  sent_ = 0;
  complaints_.clear();
}

bool Conversation::pump(std::chrono::milliseconds time) {
  std::array streams = {pollfd{sent_ < unsent_.size() ? input_.get() : -1, POLLOUT, 0},
                        pollfd{output_.get(), POLLIN, 0}, pollfd{errors_.get(), POLLIN, 0}};
  if (poll(streams.data(), streams.size(), time.count()) <= 0) return false;
  if (streams[0].revents != 0)
    sent_ += std::max<ssize_t>(write(input_.get(), &unsent_[sent_], unsent_.size() - sent_), 0);
  if (streams[1].revents != 0) read_more(output_, received_);
  if (streams[2].revents != 0) {
    const size_t known = complaints_.size();
    read_more(errors_, complaints_);
    if (std::getenv("ENCFUZZ_ORACLE_STDERR") != nullptr) std::fputs(&complaints_[known], stderr);
    if (complaints_.size() > 2 * kPipeSize) complaints_.erase(0, kPipeSize);
  }
  return true;
}

Ending Conversation::ending(int status) {
  if (const int signal = WEXITSTATUS(status) - kSignalCodes;
      WIFEXITED(status) && signal > 0 && signal < NSIG)
    status = W_EXITCODE(0, signal);
  killed_ = is_killed_from_outside(status, false);
  return ending_of(status, false);
}

std::expected<std::string_view, Ending> Conversation::next_line(
    std::chrono::milliseconds patience) {
  // No step counts for more than it can take, so that a suspended run does not see a hang.
  for (std::chrono::nanoseconds waited{0};;) {
    for (size_t end = 0; (end = received_.find('\n', taken_)) != std::string::npos;) {
      const size_t start = std::exchange(taken_, end + 1);
      const std::string_view line = trim(std::string_view(received_).substr(start, end - start));
      if (!line.empty()) return line;
    }
    received_.erase(0, std::exchange(taken_, 0));
    if (received_.size() > kMaxLine)
      return std::unexpected(Ending{Manner::broken_answer, "prints a line without an end"});
    if (waited >= patience) return std::unexpected(status_ ? ending(*status_) : ending_of(0, true));
    const auto before = std::chrono::steady_clock::now();
    const bool closed = output_.get() < 0;
    if (!pump(status_ || closed ? std::chrono::milliseconds(1) : kGlance)) {
      if (status_) return std::unexpected(ending(*status_));
      status_ = program_.status_if_ended();
    }
    waited +=
        std::min<std::chrono::nanoseconds>(std::chrono::steady_clock::now() - before, kGlance);
  }
}

void Conversation::finish() {
  send("");
  input_ = OwnedFd();
  std::ignore = next_line(kTimeToEnd);
}

// A trace of the stack is indented, and comes before the cause in some languages and after it in
// others.
std::string Conversation::last_words() const {
  std::string_view last;
  std::string_view cause;
  for (const std::string_view line : split(complaints_, "\r\n")) {
    if (line.starts_with(' ') || line.starts_with('\t')) continue;
    last = line;
    const std::string lower = lower_case(line);
    if (lower.contains("error") || lower.contains("exception") || lower.starts_with("panic:") ||
        lower.contains("panicked"))
      cause = line;
  }
  return printable(cause.empty() ? last : cause);
}

}  // namespace encfuzz
