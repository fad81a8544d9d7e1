// Spoils an oracle's answers on every row at once, and counts the rows that the gate then misses,
// with the target's rules and baselines in force.
#pragma once

#include <array>
#include <set>
#include <string>

#include "conformance/run/check_run.h"

namespace encfuzz {

// As the planted oracle calls them: a refusal, a changed digit and a dropped write.
inline constexpr std::array<std::string_view, 3> kSpoilings = {"refuse", "digit", "unwrite"};

struct SpoiltRows {
  size_t spoilt = 0;
  std::set<std::string> missed_by_check;
  std::set<std::string> missed_by_diff;
};

// Wraps Capstone so that it spoils one instruction in `share`. `folder` takes the wrapper.
Result<SpoiltRows> spoil_rows(const Installation& installation, const SetupOptions& options,
                              const CheckOptions& cases, std::string_view spoiling, unsigned share,
                              const std::filesystem::path& folder);

}  // namespace encfuzz
