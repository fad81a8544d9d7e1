// Checks TableGen's records against themselves and their siblings.
#pragma once

#include "conformance/compare/difference.h"

namespace encfuzz {

// The flaws, which are their differences' `place.name`.
inline constexpr std::string_view kSizeMisfit = "has a Size that does not fit its Inst";
inline constexpr std::string_view kNoField = "has an operand that is in no field";
inline constexpr std::string_view kNoText = "has an operand that is not in its text";
inline constexpr std::string_view kTextOrder = "has operands out of order in its text";
inline constexpr std::string_view kFieldOrder = "has operands in each other's fields";
inline constexpr std::string_view kPatternFlag = "lacks a memory flag that its pattern calls for";
inline constexpr std::string_view kSiblingFlag = "lacks a memory flag that its siblings have";

// Each has its `row`. `actual` has the operand, the flag or the size in question; `expected` has
// the other operand or size, and a sibling. Where only siblings speak, the allowance is `hint`,
// and `message` is the same for all rows that are odd among the same siblings.
std::vector<Difference> lint_definitions(const Table& table);

}  // namespace encfuzz
