// What every command that runs the checker opens first: a target, its oracles and their baselines.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "conformance/findings/baseline.h"

namespace encfuzz {

struct SetupOptions {
  std::string target;
  std::filesystem::path table;  // In place of the target's own, or a specification.
  std::vector<std::string> oracles;
  BaselineOptions baseline;
  std::vector<std::string> witnesses;  // Specifications, besides those that the target has.
  bool may_lack_target = false;        // As in PanelOptions.
};

struct Setup {
  static Result<Setup> open(const Installation& installation, const SetupOptions& options,
                            size_t jobs = 1, bool in_process = false);

  std::unique_ptr<const Target> target;
  Panel panel;
  Baseline baseline;
};

}  // namespace encfuzz
