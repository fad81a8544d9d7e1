#include "bench/detection.h"

#include <cstdlib>

#include "conformance/repro/reproduction.h"
#include "conformance/runs/check_run.h"

namespace encfuzz {
namespace {

constexpr size_t kAttempts = 200;       // To find a row with a place for the defect.
constexpr size_t kOracleAttempts = 12;  // To find a plant that changes what the oracle does.

class Experiment {
 public:
  Experiment(const Installation& installation, const Target& target, Panel& panel, uint64_t seed)
      : installation_(installation), target_(target), panel_(panel), random_(seed) {}

  Result<> try_table(Defect defect) {
    for (size_t attempt = 0; attempt < kAttempts; ++attempt) {
      const RowId row = random_.below(target_.table.rows.size());
      auto table = plant_in_table(target_, row, defect, random_);
      if (!table) continue;
      const Target planted(target_.profile, std::move(*table), target_.rules);
      ENCFUZZ_TRY(panel, Panel::open(installation_, planted, {}));
      return record("table", defect, row, "", planted, panel);
    }
    return {};
  }

  Result<> try_oracle(size_t party, Defect defect) {
    std::vector<std::string> names;
    names.reserve(panel_.parties.size());
    for (const Party& each : panel_.parties) names.push_back(each.label);
    names[party] =
        installation_.plugins.parent_path() / "planted" / ("planted-" + names[party] + ".so");
    size_t opened = 0;
    for (size_t attempt = 0; attempt < kAttempts && opened < kOracleAttempts; ++attempt) {
      const RowId row = random_.below(target_.table.rows.size());
      const auto plant = plant_in_oracle(target_, panel_.parties[party], row, defect, random_);
      if (!plant) continue;
      ++opened;
      setenv("ENCFUZZ_PLANTED", plant->setting.c_str(), 1);
      ENCFUZZ_TRY(panel, Panel::open(installation_, target_, {names}));
      unsetenv("ENCFUZZ_PLANTED");
      if (plant->setting.contains("describe") ||
          view_of(panel, party, plant->trigger) != view_of(panel_, party, plant->trigger))
        return record(panel_.parties[party].label, defect, row, plant->setting, target_, panel);
    }
    return {};
  }

  std::vector<Trial> trials;

 private:
  View view_of(Panel& panel, size_t party, const Word& word) const {
    Checker checker(target_, panel, 0);
    const Case trigger{.input = {.bytes = target_.table.pack(word, target_.max_length)}};
    return oracle_view(checker.check({&trigger, 1}), party);
  }

  Result<> record(std::string place, Defect defect, RowId row, std::string setting,
                  const Target& target, Panel& panel) {
    const std::string& name = target.table.rows[row].name;
    ENCFUZZ_TRY(baseline, Baseline::load(installation_, target, panel, {}));
    ENCFUZZ_TRY(planted, run_check(target, panel, baseline, {.only = {name}}));
    // Only a fault that the same run lacks without the plant counts.
    ENCFUZZ_TRY(control, run_check(target_, panel_, baseline, {.only = {name}}));
    trials.push_back({std::move(place), defect, name, std::move(setting),
                      planted.count_faults(false) > control.count_faults(false)});
    return {};
  }

  const Installation& installation_;
  const Target& target_;
  Panel& panel_;
  Random random_;
};

}  // namespace

Result<std::vector<Trial>> measure_detection(const Installation& installation,
                                             const std::string& name, size_t rounds,
                                             uint64_t seed) {
  ENCFUZZ_TRY(target, Target::load(installation, name));
  ENCFUZZ_TRY(panel, Panel::open(installation, *target, {}));
  Experiment experiment(installation, *target, panel, seed);
  for (size_t trial = 0; trial < rounds * kDefectNames.size(); ++trial) {
    const auto defect = static_cast<Defect>(trial % kDefectNames.size());
    ENCFUZZ_CHECK(experiment.try_table(defect));
    for (size_t party = 0; party < panel.parties.size(); ++party)
      ENCFUZZ_CHECK(experiment.try_oracle(party, defect));
  }
  return std::move(experiment.trials);
}

}  // namespace encfuzz
