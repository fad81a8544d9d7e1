// Writes a table by probing an oracle. docs/lifting.md gives the method.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/installation.h"

namespace encfuzz {

// A real opcode, or a glob for many, that the table has no row for.
struct Omission {
  std::string opcode;
  std::string reason;
};

struct Lifted {
  Table table;
  std::vector<Omission> omissions;
};

// As omitted.tsv has them.
std::string format_omissions(const Lifted& lifted);

// `oracles` are copies of one oracle, each of which gets a thread. The result does not depend on
// how many there are. `progress` is told each stage.
Result<Lifted> lift(std::span<const std::unique_ptr<Oracle>> oracles, const Profile& profile,
                    const std::function<void(std::string_view)>& progress);

// The same, with `jobs` workers of the oracle of this name or path.
Result<Lifted> lift(const Installation& installation, const Profile& profile,
                    const std::string& oracle, size_t jobs,
                    const std::function<void(std::string_view)>& progress);

}  // namespace encfuzz
