#include "conformance/compare/difference.h"

#include <bit>

#include "conformance/observe/tokens.h"
#include "tables/format/value_text.h"

namespace encfuzz {
namespace {

constexpr int64_t kSmallOffset = 16;

bool is_power_of_two_times(int64_t small, int64_t large) {
  return small != 0 && small != -1 && large % small == 0 && large / small > 1 &&
         std::has_single_bit(static_cast<uint64_t>(large / small));
}

// Whether `actual` is the low bits of `expected`, with or without a sign.
bool is_truncation(int64_t expected, int64_t actual) {
  const unsigned kept = std::countr_zero(static_cast<uint64_t>(expected ^ actual));
  return kept >= 3 && kept < 63 && (actual >> kept == 0 || actual >> (kept - 1) == -1);
}

}  // namespace

Datum Datum::of(const Value& value, const Registers& registers) {
  return {value.is_reg() ? Type::reg : Type::number, value.is_reg() ? 0 : value.number,
          format_operand(value, registers)};
}

Relation relation_of(int64_t expected, int64_t actual) {
  if (differ_in_sign_only(expected, actual)) return Relation::signedness;
  if (wrapping_add(expected, actual) == 0) return Relation::negated;
  if (is_truncation(expected, actual)) return Relation::truncated;
  if (is_power_of_two_times(expected, actual) || is_power_of_two_times(actual, expected))
    return Relation::scaled;
  const int64_t gap = wrapping_sub(actual, expected);
  return gap >= -kSmallOffset && gap <= kSmallOffset ? Relation::off_by : Relation::other;
}

}  // namespace encfuzz
