// Progress on standard error: one line that changes on a terminal, and a line now and then in a
// log.
#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <mutex>
#include <string_view>

#include <fmt/format.h>

namespace encfuzz {

class StatusLine {
 public:
  StatusLine() = default;
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() {
    if (terminal_) std::fputs("\r\033[K", stderr);
  }

  // Any thread may call it. Most calls print nothing.
  void show(std::string_view text) {
    using namespace std::chrono_literals;
    const std::scoped_lock lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    if (now < next_) return;
    next_ = now + (terminal_ ? 100ms : 10s);
    fmt::print(stderr, "{}{}{}", terminal_ ? "\r\033[K" : "", text, terminal_ ? "" : "\n");
  }

 private:
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace encfuzz
