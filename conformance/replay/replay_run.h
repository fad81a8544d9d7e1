// The run behind `encfuzz replay`: other projects' vectors through the table and the oracles.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "conformance/replay/vectors.h"
#include "conformance/report/report_json.h"

namespace encfuzz {

struct ReplayCounts {
  void add(const ReplayCounts& other);

  size_t vectors = 0;  // Different encodings of single instructions.
  size_t by_table = 0;
  std::vector<size_t> by_party;  // Those that each decodes without misgivings.
  std::vector<size_t> by_both;   // Those of them that the table decodes too.
};

struct Replay {
  RunReport report;  // Its `not_exercised` are the rows that no vector touches.
  std::vector<ReplayCounts> files;
  ReplayCounts total;
};

// The result does not depend on the number of jobs.
Result<Replay> run_replay(const Target& target, Panel& panel, Baseline baseline,
                          std::span<const VectorFile> files,
                          const std::function<void(size_t, size_t)>& on_progress = {});

// The report's `replay` field.
Json to_json(const Replay& replay, std::span<const VectorFile> files);

}  // namespace encfuzz
