// Everything that `encfuzz repro` finds out about one input.
#pragma once

#include <optional>

#include "conformance/run/checker.h"

namespace encfuzz {

// An input to explain, and the finding that it was named by, if any.
struct Subject {
  Input input;
  std::string opcode;
  std::string id;
  std::optional<Kind> kind = {};  // Where the id is of another grouping, this picks the finding.
};

struct Reproduction {
  bool has_fault() const { return !findings.empty() && is_fault(findings[0].grade); }

  Input input;
  bool compared = false;          // Some oracle gave an answer to compare.
  bool has_subject = false;       // The finding that was asked for is among them.
  std::vector<View> views;        // The table's first.
  std::vector<Finding> findings;  // The one that was asked for, or else the gravest, first.

  // The rest is about that finding, if it is a fault.
  std::optional<Input> minimised;  // With the fewest bits set.
  std::optional<Input> nearest;    // On which there is no fault.
  std::string nearest_text;
};

// The findings of one input alone, set against the baseline, which must have been identified.
Reproduction examine(Checker& checker, const Subject& subject);

// The same, with conditions, the minimal input and the nearest sound one.
Reproduction reproduce(Checker& checker, const Subject& subject);

// Clears bits and drops bytes or tokens for as long as the input keeps its opcode and shows the
// finding.
Input minimise(Checker& checker, Input input, const std::string& id);

}  // namespace encfuzz
