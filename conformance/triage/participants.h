// The names of all who take part in a run. Differences refer to them by number.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "conformance/compare/difference.h"
#include "oracle/identity.h"
#include "tables/definition.h"

namespace encfuzz {

struct Participants {
  struct Witness {
    std::string name;  // Of its file.
    std::string origin;
  };

  // The oracle that is compared with the difference's, or else the run's reference; or kNone.
  uint32_t reference_for(const Difference& difference) const {
    return difference.against() == Against::oracle ? difference.counterpart : reference;
  }

  // Of an oracle or a witness. What TableGen wrote is LLVM's own word.
  std::string_view lineage_of(std::string_view name) const {
    if (const auto oracle = std::ranges::find(oracles, name, &Identity::label);
        oracle != oracles.end())
      return oracle->lineage();
    const auto witness = std::ranges::find(witnesses, name, &Witness::name);
    return witness != witnesses.end() && witness->origin == kTableGenOrigin ? kLlvm : "";
  }

  std::vector<Identity> oracles;
  uint32_t reference = kNone;
  std::vector<Witness> witnesses;
  std::string table = "table";    // And after it the file's name, if it is not the target's own.
  std::optional<Identity> older;  // The build that `--since` names.
};

}  // namespace encfuzz
