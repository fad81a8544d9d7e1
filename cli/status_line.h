// Progress on standard error: one line that changes on a terminal, and a line now and then in a
// log.
#pragma once

#include <unistd.h>

#include <algorithm>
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
    if (terminal_) std::fputs(fmt::format("\r{:{}}\r", "", width_).c_str(), stderr);
  }

  // Any thread may call it. Most calls print nothing.
  void show(std::string_view text) {
    using namespace std::chrono_literals;
    const std::scoped_lock lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    if (now < next_) return;
    next_ = now + (terminal_ ? 100ms : 10s);
    width_ = std::max(width_, text.size());
    // Unlike fmt::print, this does not throw if the log's disk is full.
    std::fputs(
        (terminal_ ? fmt::format("\r{:{}}", text, width_) : fmt::format("{}\n", text)).c_str(),
        stderr);
  }

 private:
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  size_t width_ = 1;  // Spaces wipe the last text on any terminal.
  std::mutex mutex_;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace encfuzz
