// The oracles and versions that a rule or a dialect holds for.
#pragma once

#include <string>
#include <vector>

#include "oracle/identity.h"
#include "tables/result.h"

namespace encfuzz {

struct OracleRange {
  // A product and bounds, such as `capstone >=4 <6` or `llvm 22.1`; or a glob on the series, such
  // as `capstone-[45]`.
  static Result<OracleRange> parse(std::string_view text);

  bool has(const Identity& oracle) const;

  struct Bound {
    bool below;  // What passes, beside the version's first numbers being these or not.
    bool equal;
    bool above;
    std::vector<int64_t> version;
  };

  std::string name;
  std::vector<Bound> bounds;
};

using OracleRanges = std::vector<OracleRange>;

// An empty list allows every oracle.
bool allows(const OracleRanges& ranges, const Identity& oracle);

}  // namespace encfuzz
