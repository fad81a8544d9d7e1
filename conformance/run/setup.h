// What every command that runs the checker opens first: a target, its oracles, witnesses, rules and
// baselines.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "conformance/triage/baseline.h"
#include "conformance/triage/tally.h"
#include "oracle/lift/progress.h"

namespace encfuzz {

// The options that choose a run's oracles and tables, as the user typed them.
struct Choices {
  std::vector<std::string> oracles;    // None for the defaults.
  std::vector<std::string> witnesses;  // Specifications, besides those that the target has.
  std::filesystem::path table;         // In place of the target's own, or a specification.
  std::string since = {};              // The older build of the last oracle, if any.
  SettingChoice settings = {};
  std::vector<std::string> rules = {};    // Files of the user's own.
  std::vector<std::string> without = {};  // Globs of features whose rows are left out.
  std::string features = {};              // For LLVM, besides the profile's.
};

struct SetupOptions {
  std::string target;
  Choices choices;
  BaselineOptions baseline;
  size_t jobs = 1;
  bool in_process = false;
  bool may_lack_target = false;   // As in OracleChoice.
  bool may_lack_feature = false;  // `without` is for other targets too.
  Progress on_lift = {};          // Of what the run adds to the table.
};

// A glob that names no feature is most likely mistyped.
Result<> require_features(const Target& target, std::span<const std::string> globs);

// With the rows that `features` add, which are lifted from the last of `oracles` that is an LLVM.
Result<std::shared_ptr<const Target>> load_target(const Installation& installation,
                                                  const SetupOptions& options,
                                                  std::span<const std::string> oracles);

// It must stay where it is while a checker uses it.
struct Setup {
  // `loaded` takes the place of the target's files.
  static Result<Setup> open(const Installation& installation, const SetupOptions& options,
                            std::shared_ptr<const Target> loaded = nullptr);

  Sources sources() {
    return {*target, oracles, witnesses, only_witnesses, false, choices.settings};
  }
  Grouping grouping() const { return {rules, participants}; }

  // Sets `known` and what goes with it. `grouping` is the one that the finding is of.
  void judge(Finding& finding, std::string_view grouping) const;
  // The first failure of any oracle, after which a run's results are void.
  Result<> health() const;
  // Whether all its oracles can be loaded into one process.
  bool fits_one_process() const {
    return older == nullptr && !oracles.repeats_series() &&
           std::ranges::none_of(oracles.configs, [](const PluginConfig& config) {
             return config.instrumentation.needs_worker || !config.command.empty();
           });
  }

  // How a command line would name it.
  const std::string& name_of(size_t oracle) const {
    return oracles.names.empty() ? oracles[oracle].label : oracles.names[oracle];
  }

  Installation installation;
  std::shared_ptr<const Target> target;
  Oracles oracles;
  std::vector<std::shared_ptr<const Specification>> witnesses;
  bool only_witnesses = false;  // The first was given as the table.
  Rules rules;
  Participants participants;
  Choices choices;
  Baseline baseline;

  // With `since`: the same, but with that build in place of the last oracle.
  std::unique_ptr<Setup> older;
  size_t changed = kNone;  // That oracle, unless it lacks the target.
};

}  // namespace encfuzz
