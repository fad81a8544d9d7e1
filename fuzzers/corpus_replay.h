// Runs a campaign's inputs once more, for its report, and finds those that add nothing.
#pragma once

#include <filesystem>
#include <set>
#include <vector>

#include "conformance/run/jobs.h"
#include "fuzzers/screen.h"

namespace encfuzz {

class CorpusReplay {
 public:
  explicit CorpusReplay(Checker& checker);

  // With every check, and under an emulator.
  Result<> check_in_full(const std::filesystem::path& file);
  // Gives the files that show no trait and no edge of an oracle that those before them lack.
  Result<std::vector<std::filesystem::path>> check_corpus(
      std::span<const std::filesystem::path> files);

  Tally take_tally();

 private:
  // The cases that wait for one of the two checkers.
  struct Queue {
    Job job;
    std::vector<Case> cases = {};
    std::vector<size_t> files = {};  // By case.
  };

  void flush(Queue& queue);
  bool reaches_more_edges();

  Checker decoding_;
  Screen screen_;
  Queue picked_;
  Queue passed_;
  std::set<RowId> executed_;
  std::vector<size_t> first_files_;  // By trait.
  size_t edges_ = 0;
};

}  // namespace encfuzz
