// The forms of `table diff`. docs/patches.md describes them.
#pragma once

#include "conformance/run/table_review.h"

namespace encfuzz {

// Its faults have their words. `limit` is for each list.
std::string review_text(const TableReview& review, size_t limit);
std::string review_markdown(const TableReview& review, size_t limit);
std::string review_json(const TableReview& review);
std::string review_sarif(const TableReview& review);

}  // namespace encfuzz
