// encfuzz-bench-detection ROUNDS SEED TARGET...: the share of planted faults that `check` catches.
// encfuzz-bench-detection assemblers STRIDE TARGET...: the same for an assembler's, on every so
// many rows.
// encfuzz-bench-detection descriptors STRIDE TARGET...: what execution alone sees of a
// descriptor's.
#include <algorithm>
#include <functional>

#include "tables/io/text.h"
#include "tests/measures/detection.h"
#include "tests/measures/flawed_assemblers.h"
#include "tests/measures/weakened_descriptors.h"

namespace encfuzz {
namespace {

void print_share(std::string_view name, size_t caught, size_t all) {
  fmt::print("{:<20} {} of {}\n", name, caught, all);
}

// Of the plants that `counts` picks.
template <typename Plant, typename Counts>
void print_caught(std::string_view name, std::vector<Plant> plants, const Counts& counts) {
  std::erase_if(plants, std::not_fn(counts));
  print_share(name, std::ranges::count_if(plants, &Plant::caught), plants.size());
}

Result<> measure_defects(size_t rounds, uint64_t seed, std::span<char*> targets) {
  std::vector<Trial> all;
  for (const char* target : targets) {
    ENCFUZZ_TRY(trials, measure_detection(Installation::beside_program(), target, rounds, seed));
    for (const Trial& trial : trials)
      if (!trial.caught)
        fmt::print("survivor: {}, in {} on {} {}: {}\n",
                   kDefectNames[static_cast<size_t>(trial.defect)], trial.place, target, trial.row,
                   trial.setting);
    all.insert(all.end(), trials.begin(), trials.end());
  }
  for (size_t defect = 0; defect < kDefectNames.size(); ++defect)
    print_caught(kDefectNames[defect], all,
                 [&](const Trial& trial) { return trial.defect == static_cast<Defect>(defect); });
  print_share("all", std::ranges::count_if(all, &Trial::caught), all.size());
  return {};
}

Result<> measure_assemblers(size_t stride, std::span<char*> targets) {
  for (const auto& [flaw, name] : kAssemblerFlaws) {
    size_t applying = 0;
    size_t missed = 0;
    for (const char* target : targets) {
      ENCFUZZ_TRY(rows,
                  measure_flawed_assembler(Installation::beside_program(), target, flaw, stride));
      for (const std::string& row : rows.missed)
        fmt::print("survivor: {}, on {} {}\n", name, target, row);
      applying += rows.applying;
      missed += rows.missed.size();
    }
    print_share(name, applying - missed, applying);
  }
  return {};
}

Result<> measure_descriptors(size_t stride, std::span<char*> targets) {
  std::vector<Weakening> all;
  for (const char* target : targets) {
    ENCFUZZ_TRY(some,
                measure_weakened_descriptors(Installation::beside_program(), target, stride, 1));
    for (const Weakening& each : some)
      if (!each.caught)
        fmt::print("survivor: {} {}, on {} {}\n", kWeakeningNames[each.sort], each.lost, target,
                   each.row);
    print_share(target, std::ranges::count_if(some, &Weakening::caught), some.size());
    all.insert(all.end(), some.begin(), some.end());
  }
  for (size_t sort = 0; sort < kWeakeningNames.size(); ++sort)
    print_caught(kWeakeningNames[sort], all,
                 [&](const Weakening& each) { return each.sort == sort; });
  print_share("all", std::ranges::count_if(all, &Weakening::caught), all.size());
  return {};
}

int exit_code_of(const Result<>& measured) {
  if (!measured) fmt::print(stderr, "{}\n", measured.error().message);
  return measured ? 0 : 3;
}

}  // namespace
}  // namespace encfuzz

int main(int count, char** arguments) {
  using namespace encfuzz;
  if (count >= 4) {
    const std::string_view first = arguments[1];
    const std::optional<int64_t> second = parse_integer(arguments[2]);
    const std::span targets(arguments + 3, arguments + count);
    if (first == "assemblers" && second > 0)
      return exit_code_of(measure_assemblers(*second, targets));
    if (first == "descriptors" && second > 0)
      return exit_code_of(measure_descriptors(*second, targets));
    if (const std::optional<int64_t> rounds = parse_integer(first); rounds > 0)
      return exit_code_of(measure_defects(*rounds, second.value_or(1), targets));
  }
  fmt::print(stderr,
             "usage: encfuzz-bench-detection ROUNDS SEED TARGET... | assemblers|descriptors "
             "STRIDE TARGET...\n");
  return 2;
}
