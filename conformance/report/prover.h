// Runs the commands that are to show a finding, so that none is offered that does not.
#pragma once

#include <deque>

#include "conformance/report/demonstration.h"
#include "oracle/tools.h"

namespace encfuzz {

// A step that was run, and showed what it was to.
struct Shown {
  Step step;
  size_t oracle = 0;
  std::string command;  // For a POSIX shell. The oracles' text in it is quoted.
  Transcript transcript;
  std::string output;  // As a report has it.
};

// Threads may share it. An error's message says why there is nothing to show, and may be published.
class Prover {
 public:
  explicit Prover(const Setup& setup);

  // The suspect's steps come first, unless another side is named.
  Result<std::vector<Shown>> prove(const Finding& finding, size_t first = kNone);
  Result<Shown> prove_by_program(const Finding& finding, size_t oracle);
  // What each oracle makes of an input, as far as a command shows that.
  std::vector<Shown> show(const Input& input, std::span<const View> views);

  // Gives the finding its commands, and for a fault their outputs or the reason for having none.
  void add_commands(Finding& finding);

  Tools& tools_of(size_t oracle) { return tools_[oracle]; }

 private:
  Result<Shown> take(size_t oracle, const Step& step);
  Result<std::vector<Shown>> take_first(size_t oracle, std::span<const Demonstration> ways);

  const Setup& setup_;
  std::deque<Tools> tools_;
};

// `encfuzz repro`, with the options of the run.
std::string repro_command_of(const Setup& setup, const Finding& finding);

}  // namespace encfuzz
