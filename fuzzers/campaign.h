// Runs the fuzz targets on all cores for a set time, and reports as `check` does.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "conformance/run/conclusion.h"
#include "conformance/run/setup.h"

namespace encfuzz {

struct CampaignOptions {
  SetupOptions setup;
  std::filesystem::path out;     // The target's own folder of results.
  std::filesystem::path corpus;  // Gets a folder for each fuzz target.
  std::chrono::seconds time{60};
  uint64_t seed = 1;
  size_t jobs = 1;
  std::function<void(std::string_view)> on_status;
  std::vector<std::filesystem::path> seed_files;  // As `replay` reads them.
  // For each instrumented oracle: how many of its edges the corpus reaches.
  std::function<void(std::string_view oracle, size_t reached, size_t all)> on_coverage;
};

// After hold_stop_signals, those end the fuzzing early, and there is a report all the same.
Result<Report> run_campaign(const Installation& installation, const CampaignOptions& options);

}  // namespace encfuzz
