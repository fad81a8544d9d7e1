// Types: how the bits of a field become an operand.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tables/value.h"
#include "tables/value_set.h"

namespace encfuzz {

inline constexpr unsigned kLiteralSize = 4;
inline constexpr unsigned kMaxLookupBits = 16;

// How the 32-bit literal word becomes an operand. A wide one takes the word after it too.
enum class LiteralMode : uint8_t { zero_extended, sign_extended, high_half, low_16, wide };
inline constexpr unsigned kLiteralModes = 5;

constexpr unsigned literal_size(LiteralMode mode) {
  return mode == LiteralMode::wide ? 2 * kLiteralSize : kLiteralSize;
}
int64_t literal_value(LiteralMode mode, uint64_t literal);
std::optional<uint64_t> literal_for(LiteralMode mode, int64_t value);

// The high bits of a field choose an entry. Each low bit that is set then adds its weight to that
// entry or, in a register mask, its member to the operands. So a plain immediate has one entry and
// only weights, a register only entries, and a constant one entry and no bits.
struct Type {
  std::string name;
  std::vector<Value> entries;  // A power of two of them.
  std::vector<int64_t> weights;
  std::vector<RegisterId> members;
  std::vector<std::vector<RegisterId>> lists;

  unsigned low_width() const { return weights.size() + members.size(); }
  unsigned width() const;
  const Value& entry(uint64_t raw) const {
    return entries[entries.size() == 1 ? 0 : raw >> low_width()];
  }
  int64_t weigh(uint64_t raw) const;
  // The low bits whose weights add up to `sum`.
  std::optional<uint64_t> unweigh(int64_t sum) const;
  // Whether every sum has only one set of bits, as `unweigh` needs.
  bool has_independent_weights() const;

  bool is_list() const { return !members.empty() || !lists.empty(); }
  bool has(Value::Kind kind) const;
  // The field values that are not excluded.
  ValueSet allowed() const;

  // Appends the operands that `raw` stands for. False if it is excluded.
  bool decode(uint64_t raw, uint64_t literal, Operands& operands) const;
};

// Weights that are one number doubled from bit to bit, the last perhaps negated.
struct Scale {
  int64_t factor = 0;
  bool is_signed = false;
};
std::optional<Scale> scale_of(const std::vector<int64_t>& weights);
std::vector<int64_t> weights_of(Scale scale, unsigned width);

// Operand arithmetic wraps at 64 bits.
constexpr int64_t wrapping_add(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}
constexpr int64_t wrapping_sub(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) - static_cast<uint64_t>(b));
}

}  // namespace encfuzz
