// encfuzz-bench-detection ROUNDS SEED TARGET...: the share of planted faults that `check` catches.
// encfuzz-bench-detection assemblers STRIDE TARGET...: the same for an assembler's, on every so
// many rows.
// encfuzz-bench-detection descriptors STRIDE TARGET...: what execution alone sees of a
// descriptor's.
#include <algorithm>

#include "tables/io/text.h"
#include "tests/measures/detection.h"
#include "tests/measures/flawed_assemblers.h"
#include "tests/measures/weakened_descriptors.h"

namespace {

int measure_assemblers(size_t stride, std::span<char*> targets) {
  using namespace encfuzz;
  for (const auto& [flaw, name] : kAssemblerFlaws) {
    size_t applying = 0;
    size_t missed = 0;
    for (const char* target : targets) {
      const auto rows =
          measure_flawed_assembler(Installation::beside_program(), target, flaw, stride);
      if (!rows) {
        fmt::print(stderr, "{}\n", rows.error().message);
        return 3;
      }
      for (const std::string& row : rows->missed)
        fmt::print("survivor: {}, on {} {}\n", name, target, row);
      applying += rows->applying;
      missed += rows->missed.size();
    }
    fmt::print("{:<20} {} of {}\n", name, applying - missed, applying);
  }
  return 0;
}

int measure_descriptors(size_t stride, std::span<char*> targets) {
  using namespace encfuzz;
  std::vector<Weakening> all;
  const auto print_share = [](std::string_view name, auto&& some) {
    fmt::print("{:<20} {} of {}\n", name, std::ranges::count_if(some, &Weakening::caught),
               std::ranges::distance(some));
  };
  for (const char* target : targets) {
    const auto some =
        measure_weakened_descriptors(Installation::beside_program(), target, stride, 1);
    if (!some) {
      fmt::print(stderr, "{}\n", some.error().message);
      return 3;
    }
    for (const Weakening& each : *some)
      if (!each.caught)
        fmt::print("survivor: {} {}, on {} {}\n", kWeakeningNames[each.sort], each.lost, target,
                   each.row);
    print_share(target, *some);
    all.insert(all.end(), some->begin(), some->end());
  }
  for (size_t sort = 0; sort < kWeakeningNames.size(); ++sort) {
    std::vector<Weakening> some;
    std::ranges::copy_if(all, std::back_inserter(some),
                         [&](const Weakening& each) { return each.sort == sort; });
    print_share(kWeakeningNames[sort], some);
  }
  print_share("all", all);
  return 0;
}

}  // namespace

int main(int count, char** arguments) {
  using namespace encfuzz;
  const int64_t stride = count < 4 ? 0 : parse_integer(arguments[2]).value_or(0);
  if (stride > 0 && std::string_view(arguments[1]) == "assemblers")
    return measure_assemblers(stride, {arguments + 3, arguments + count});
  if (stride > 0 && std::string_view(arguments[1]) == "descriptors")
    return measure_descriptors(stride, {arguments + 3, arguments + count});
  const int64_t rounds = count < 4 ? 0 : parse_integer(arguments[1]).value_or(0);
  if (rounds <= 0) {
    fmt::print(stderr,
               "usage: encfuzz-bench-detection ROUNDS SEED TARGET... | assemblers|descriptors "
               "STRIDE TARGET...\n");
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
