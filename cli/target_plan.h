// Which targets and feature sets a run of several has, and with which rows and oracles.
#pragma once

#include "cli/commands.h"

namespace encfuzz {

struct PlannedTarget {
  std::string name;
  Globs only;  // With several targets, each glob need only match a row of one of them.
  std::vector<std::string> oracles;
  bool is_implied = false;  // It is a feature set of a target that the user named.
};

// The targets that the user named or, with --all, those that are no feature set.
Result<std::vector<std::string>> chosen_targets(const Installation& installation,
                                                const CasesArguments& arguments);

// A feature set joins its parent if it has rows among those asked for, and if it has options for
// each of the `tested` oracles and, where the user named any, for one of the run's.
Result<std::vector<PlannedTarget>> plan_targets(const Installation& installation,
                                                const std::vector<std::string>& names,
                                                const CasesArguments& arguments,
                                                std::span<const std::string> tested);

std::vector<std::string> names_in(std::span<const PlannedTarget> plan);

}  // namespace encfuzz
