// A running program that is sent lines, and answers with lines.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "oracle/channel.h"
#include "oracle/process.h"

namespace encfuzz {

// The program and all that it starts end with this object, or with this process.
class Conversation {
 public:
  static constexpr size_t kMaxLine = size_t{1} << 20;

  // `command` is for `sh`.
  static Result<Conversation> start(const std::string& command, const std::string& target);

  Conversation(Conversation&&) = default;
  Conversation& operator=(Conversation&&) = delete;
  ~Conversation() { watcher_.signal_group(SIGKILL); }

  // They go out while `next_line` waits, so that neither side blocks on a full pipe.
  void send(std::string lines);
  // The next that is not blank. It lasts until the next call.
  std::expected<std::string_view, Ending> next_line(std::chrono::milliseconds patience);

  // Closes its input, and gives it a moment to end by itself.
  void finish();

  bool was_killed() const { return killed_; }  // From outside.
  // The line of its standard error, since the last `send`, that best tells what went wrong.
  std::string last_words() const;

 private:
  Conversation() = default;

  // Gives false if nothing came or went within that time.
  bool pump(std::chrono::milliseconds time);
  Ending ending(int status);

  Process watcher_;
  Process program_;
  OwnedFd lifeline_;
  OwnedFd input_;
  OwnedFd far_input_;  // While it is open, no write raises SIGPIPE.
  OwnedFd output_;
  OwnedFd errors_;
  std::string unsent_;
  size_t sent_ = 0;
  std::string received_;
  size_t taken_ = 0;
  std::string complaints_;
  std::optional<int> status_;
  bool killed_ = false;
};

}  // namespace encfuzz
