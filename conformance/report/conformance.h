// How many instructions each oracle gets right: what a conformance report opens with.
#pragma once

#include <map>

#include "conformance/run/report.h"

namespace encfuzz {

// An oracle's standing on one row. A row counts under the first that applies.
enum class Conformity : uint8_t {
  faulty,    // A fault on the row suspects it, alone or with another.
  lacking,   // It refuses the row for want of the extension.
  conforms,  // Its answers were compared, and none is a fault.
  not_checked,
};

struct Conformance {
  struct Counts {
    size_t of(Conformity conformity) const { return rows[static_cast<size_t>(conformity)]; }

    std::array<size_t, 4> rows{};
  };

  struct OfOracle {
    Counts all;
    size_t disputed = 0;  // Of the faulty rows: those on which no fault suspects it alone.
    std::map<std::string, Counts> by_extension;
    // Of the conforming rows: how many each source of another lineage accepts without a fault.
    std::map<std::string, size_t> confirmed_by;
  };

  std::vector<OfOracle> oracles;
};

Conformance conformance_of(const Report& report);

}  // namespace encfuzz
