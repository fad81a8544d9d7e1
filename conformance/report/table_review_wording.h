// The sentences of `table diff`.
#pragma once

#include "conformance/run/table_review.h"

namespace encfuzz {

// `Rd moves from bits 19:16 to 15:12`. Backticks enclose code.
std::string summary_of(const TableChange& change);

// What the sides cannot show, a line each.
std::vector<std::string> not_compared(const TableReview& review);
// What was left out as mere renumbering, and the processors that stood in for others.
std::vector<std::string> remarks_of(const TableReview& review);

// What is wrong with a record, for a difference of `lint_definitions`; else the flaw's own name.
std::string flaw_of(const Difference& difference);

}  // namespace encfuzz
