#include "tests/measures/detection.h"

#include <cstdlib>

#include "conformance/run/check_run.h"
#include "conformance/run/views.h"

namespace encfuzz {
namespace {

constexpr size_t kAttempts = 200;       // To find a row with a place for the defect.
constexpr size_t kOracleAttempts = 12;  // To find a plant that changes what the oracle does.

class Experiment {
 public:
  Experiment(const Installation& installation, Setup& sound, uint64_t seed)
      : installation_(installation), sound_(sound), target_(*sound.target), random_(seed) {}

  Result<> try_table(Defect defect) {
    for (size_t attempt = 0; attempt < kAttempts; ++attempt) {
      const RowId row = random_.below(target_.table.rows.size());
      auto table = plant_in_table(target_, row, defect, random_);
      if (!table) continue;
      ENCFUZZ_TRY(planted,
                  Setup::open(installation_, {.target = target_.profile.name},
                              std::make_unique<const Target>(target_.profile, std::move(*table))));
      return record("table", defect, row, "", planted);
    }
    return {};
  }

  Result<> try_oracle(size_t oracle, Defect defect) {
    std::vector<std::string> names(sound_.oracles.size());
    std::ranges::transform(sound_.oracles.facts, names.begin(), &Identity::label);
    names[oracle] =
        installation_.plugins.parent_path() / "planted" / ("planted-" + names[oracle] + ".so");
    size_t opened = 0;
    for (size_t attempt = 0; attempt < kAttempts && opened < kOracleAttempts; ++attempt) {
      const RowId row = random_.below(target_.table.rows.size());
      const auto plant = plant_in_oracle(target_, sound_.oracles[oracle], row, defect, random_);
      if (!plant) continue;
      ++opened;
      setenv("ENCFUZZ_PLANTED", plant->setting.c_str(), 1);
      ENCFUZZ_TRY(planted, Setup::open(installation_, {.target = target_.profile.name,
                                                       .choices = {.oracles = names}}));
      unsetenv("ENCFUZZ_PLANTED");
      if (plant->setting.contains("describe") ||
          view_of(planted, oracle, plant->trigger) != view_of(sound_, oracle, plant->trigger))
        return record(sound_.oracles[oracle].label, defect, row, plant->setting, planted);
    }
    return {};
  }

  std::vector<Trial> trials;

 private:
  View view_of(Setup& setup, size_t oracle, const Word& word) const {
    Checker checker(setup);
    const Case trigger{.input = {.bytes = target_.table.pack(word, target_.max_length)}};
    return oracle_view(checker.check({&trigger, 1}).seen, oracle);
  }

  Result<> record(std::string place, Defect defect, RowId row, std::string setting, Setup& setup) {
    const std::string& name = target_.table.rows[row].name;
    ENCFUZZ_TRY(planted, run_check(setup, {.only = {name}}));
    // Only a fault that the same run lacks without the plant counts.
    ENCFUZZ_TRY(control, run_check(sound_, {.only = {name}}));
    trials.push_back({std::move(place), defect, name, std::move(setting),
                      planted.count_faults(false) > control.count_faults(false)});
    return {};
  }

  const Installation& installation_;
  Setup& sound_;
  const Target& target_;
  Random random_;
};

}  // namespace

Result<std::vector<Trial>> measure_detection(const Installation& installation,
                                             const std::string& name, size_t rounds,
                                             uint64_t seed) {
  ENCFUZZ_TRY(setup, Setup::open(installation, {.target = name}));
  Experiment experiment(installation, setup, seed);
  for (size_t trial = 0; trial < rounds * kDefectNames.size(); ++trial) {
    const auto defect = static_cast<Defect>(trial % kDefectNames.size());
    ENCFUZZ_CHECK(experiment.try_table(defect));
    for (size_t oracle = 0; oracle < setup.oracles.size(); ++oracle)
      if (!setup.oracles[oracle].executes()) ENCFUZZ_CHECK(experiment.try_oracle(oracle, defect));
  }
  return std::move(experiment.trials);
}

}  // namespace encfuzz
