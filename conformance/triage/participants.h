// The names of all who take part in a run. Differences refer to them by number.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conformance/compare/difference.h"
#include "oracle/identity.h"

namespace encfuzz {

struct Participants {
  struct Witness {
    std::string name;  // Of its file.
    std::string origin;

    friend bool operator==(const Witness&, const Witness&) = default;
  };

  // The oracle that is compared with the difference's, or else the run's reference; or kNone.
  uint32_t reference_for(const Difference& difference) const {
    return difference.against() == Against::oracle ? difference.counterpart : reference;
  }

  std::vector<Identity> oracles;
  uint32_t reference = kNone;
  std::vector<Witness> witnesses;
  std::string table = "table";    // And after it the file's name, if it is not the target's own.
  std::optional<Identity> older;  // The build that `--since` names.
};

}  // namespace encfuzz
