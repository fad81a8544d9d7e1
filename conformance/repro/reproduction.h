// Everything that `encfuzz repro` finds out about one input.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conformance/checker.h"
#include "conformance/findings/baseline.h"

namespace encfuzz {

// What the table or one oracle makes of an input.
struct View {
  std::string source;
  std::string status;
  unsigned length = 0;
  std::string opcode;
  std::vector<std::string> operands;
  std::string text;
  std::string effects;
  std::string message;  // Of a crash.
  bool decoded = false;

  friend bool operator==(const View&, const View&) = default;
};

// Of the batch's first case.
View oracle_view(const Batch& batch, size_t index);

// The table's, and then each oracle's.
std::vector<View> views_of(const Batch& batch);

struct Reproduction {
  // That of the first oracle whose name begins so, if any.
  const View* view_of(std::string_view oracle) const;
  // Without any that nobody read.
  Encoding shown_bytes() const;
  bool has_kind(Kind kind) const;
  bool is_about_assembly() const;
  bool has_fault() const { return !findings.empty() && is_fault(findings[0].grade); }

  Input input;
  bool compared = false;          // Some oracle gave an answer to compare.
  std::vector<View> views;        // The table's first.
  std::vector<Finding> findings;  // The one that was asked for, or else the gravest, first.
  // The rest is about that finding, if it is a fault.
  std::optional<Input> minimised;  // With the fewest bits set.
  std::optional<Input> nearest;    // On which there is no fault.
  std::string nearest_text;
};

// `baseline` must have been identified. `row` is only needed for an input without bytes or text.
Reproduction reproduce(Checker& checker, const Baseline& baseline, const Input& input,
                       RowId row = kNoRow, const std::string& wanted_id = "");

// Clears bits and drops bytes for as long as the input keeps its opcode and shows the finding.
Input minimise(Checker& checker, Input input, const std::string& id);

}  // namespace encfuzz
