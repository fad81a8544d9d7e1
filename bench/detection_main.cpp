// encfuzz-bench-detection ROUNDS SEED TARGET...: the share of planted faults that `check` catches.
#include <algorithm>

#include "tables/io/text.h"
#include "tests/measures/detection.h"

int main(int count, char** arguments) {
  using namespace encfuzz;
  const int64_t rounds = count < 4 ? 0 : parse_integer(arguments[1]).value_or(0);
  if (rounds <= 0) {
    fmt::print(stderr, "usage: encfuzz-bench-detection ROUNDS SEED TARGET...\n");
    return 2;
  }
  std::vector<Trial> all;
  for (const char* target : std::span(arguments + 3, arguments + count)) {
    const auto trials = measure_detection(Installation::beside_program(), target, rounds,
                                          parse_integer(arguments[2]).value_or(1));
    if (!trials) {
      fmt::print(stderr, "{}\n", trials.error().message);
      return 3;
    }
    for (const Trial& trial : *trials)
      if (!trial.caught)
        fmt::print("survivor: {}, in {} on {} {}: {}\n",
                   kDefectNames[static_cast<size_t>(trial.defect)], trial.place, target, trial.row,
                   trial.setting);
    all.insert(all.end(), trials->begin(), trials->end());
  }
  for (size_t defect = 0; defect < kDefectNames.size(); ++defect) {
    const auto is_this = [&](const Trial& trial) {
      return trial.defect == static_cast<Defect>(defect);
    };
    fmt::print("{:<20} {} of {}\n", kDefectNames[defect],
               std::ranges::count_if(
                   all, [&](const Trial& trial) { return is_this(trial) && trial.caught; }),
               std::ranges::count_if(all, is_this));
  }
  fmt::print("{:<20} {} of {}\n", "all", std::ranges::count_if(all, &Trial::caught), all.size());
  return 0;
}
