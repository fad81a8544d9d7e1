// A diff in words, from which each of its formats is made.
#pragma once

#include <span>

#include "conformance/run/diff_run.h"

namespace encfuzz {

struct DiffReport {
  struct Line {
    std::string cause;  // The same on each target that has it.
    std::string aspect;
    Effect effect = Effect::changes;
    std::string summary;
    uint64_t count = 0;
    std::vector<std::string> opcodes;
    Input input;
    std::string before;
    std::string after;
    std::string evidence;
    std::vector<std::string> spellings;
    bool repeatable = true;
    std::string command;
  };

  size_t count(Effect effect) const { return std::ranges::count(changes, effect, &Line::effect); }

  std::string target;
  std::array<Identity, 2> builds;
  uint64_t seed = 1;
  Shard shard;
  uint64_t cases = 0;
  size_t rows = 0;
  size_t compared_rows = 0;
  std::vector<std::string> notices;
  std::vector<Line> changes;
};

// diff_wording.cpp
DiffReport word_diff(const Diff& diff);

// diff_pages.cpp
std::string format_diff(const DiffReport& report, size_t limit);
// It fits into a comment on a pull request, and has each cause once.
std::string diff_markdown(std::span<const DiffReport> reports);
std::string diff_html(std::span<const DiffReport> reports);

}  // namespace encfuzz
