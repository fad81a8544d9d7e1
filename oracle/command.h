// Runs a tool to its end.
#pragma once

#include <csignal>
#include <string>
#include <vector>

#include "tables/result.h"

namespace encfuzz {

using Command = std::vector<std::string>;

Command joined(std::initializer_list<Command> parts);
// Between spaces and line ends. Quotes mean nothing.
Command words_of(std::string_view text);

// Gives its standard output. The error of one that fails has what it wrote to standard error.
Result<std::string> run_tool(const Command& command);

// What a line for the shell came to.
struct Transcript {
  bool died() const {
    return (status > kSignals && status < kSignals + NSIG) || status == kTimedOut;
  }

  static constexpr int kTimedOut = 124;
  static constexpr int kSignals = 128;

  int status = 0;      // As a shell gives it.
  std::string output;  // Both streams.
};

// With `folders` first on the PATH. It may take ten seconds, and print a megabyte.
Result<Transcript> run_script(const std::string& script, const std::string& folders = "");

std::string shell_quoted(std::string_view text);
std::string shell_words(Command command);

}  // namespace encfuzz
