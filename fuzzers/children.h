// A campaign's child processes. It waits for them and for Ctrl-C at once.
#pragma once

#include <csignal>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "oracle/process.h"
#include "tables/result.h"

namespace encfuzz {

// Holds back, for good, the signals that ask a process to end. They then end only the children, and
// however many come, the process finishes its report. Call it while the process has one thread.
void hold_stop_signals();

class Children {
 public:
  struct Exit {
    size_t slot;
    std::string failure;  // How it ended, unless that was with success.
  };

  Result<> start(size_t slot, std::vector<std::string> command, const std::filesystem::path& log);
  // Waits a moment. On a signal, passes it on to every child.
  std::optional<Exit> wait();

  bool any() const { return !slots_.empty(); }
  bool interrupted() const { return interrupted_; }

 private:
  void await_signal(long nanoseconds);

  std::map<size_t, Process> slots_;
  bool interrupted_ = false;
};

}  // namespace encfuzz
