#include "tables/type.h"

#include <algorithm>
#include <bit>

#include "tables/word.h"

namespace encfuzz {

int64_t literal_value(LiteralMode mode, uint64_t literal) {
  switch (mode) {
    case LiteralMode::sign_extended:
      return static_cast<int32_t>(literal);
    case LiteralMode::high_half:
      return static_cast<int64_t>(literal << 32);
    case LiteralMode::low_16:
      return static_cast<uint16_t>(literal);
    case LiteralMode::wide:
      return static_cast<int64_t>(literal);
    case LiteralMode::zero_extended:
      break;
  }
  return static_cast<uint32_t>(literal);
}

std::optional<uint64_t> literal_for(LiteralMode mode, int64_t value) {
  const auto literal = static_cast<uint64_t>(mode == LiteralMode::high_half ? value >> 32 : value) &
                       low_bits(8 * literal_size(mode));
  if (literal_value(mode, literal) != value) return std::nullopt;
  return literal;
}

unsigned Type::width() const { return low_width() + std::countr_zero(entries.size()); }

int64_t Type::weigh(uint64_t raw) const {
  int64_t sum = 0;
  for (uint64_t rest = raw & low_bits(weights.size()); rest != 0; rest &= rest - 1)
    sum = wrapping_add(sum, weights[std::countr_zero(rest)]);
  return sum;
}

std::optional<uint64_t> Type::unweigh(int64_t sum) const {
  // Only one weight can account for the lowest set bit of what remains.
  uint64_t raw = 0;
  size_t i = 0;
  for (size_t misses = 0; sum != 0 && misses < weights.size(); i = (i + 1) % weights.size()) {
    if (std::countr_zero(static_cast<uint64_t>(weights[i])) ==
        std::countr_zero(static_cast<uint64_t>(sum))) {
      raw |= uint64_t{1} << i;
      sum = wrapping_sub(sum, weights[i]);
      misses = 0;
    } else {
      ++misses;
    }
  }
  if (sum != 0) return std::nullopt;
  return raw;
}

bool Type::has_independent_weights() const {
  uint64_t seen = 0;
  for (const int64_t weight : weights) {
    const uint64_t lowest = static_cast<uint64_t>(weight) & -static_cast<uint64_t>(weight);
    if (lowest == 0 || (seen & lowest) != 0) return false;
    seen |= lowest;
  }
  return true;
}

bool Type::has(Value::Kind kind) const {
  return std::ranges::any_of(entries, [&](const Value& entry) { return entry.kind == kind; });
}

ValueSet Type::allowed() const {
  ValueSet set;
  const uint64_t low = low_bits(low_width());
  for (uint64_t i = 0; i < entries.size(); ++i)
    if (entries[i].kind != Value::Kind::excluded) set.append(i * (low + 1), (i * (low + 1)) + low);
  return set;
}

bool Type::decode(uint64_t raw, uint64_t literal, Operands& operands) const {
  if (!members.empty()) {
    for (size_t i = 0; i < members.size(); ++i)
      if (((raw >> i) & 1) != 0) operands.push_back(Value::reg(members[i]));
    return true;
  }
  const Value& chosen = entry(raw);
  switch (chosen.kind) {
    case Value::Kind::excluded:
      return false;
    case Value::Kind::reg:
      operands.push_back(chosen);
      break;
    case Value::Kind::imm:
      operands.push_back(Value::imm(wrapping_add(chosen.number, weigh(raw))));
      break;
    case Value::Kind::literal:
      operands.push_back(
          {literal_value(static_cast<LiteralMode>(chosen.number), literal), Value::Kind::literal});
      break;
    case Value::Kind::list:
      for (const RegisterId id : lists[chosen.number]) operands.push_back(Value::reg(id));
      break;
  }
  return true;
}

std::vector<int64_t> weights_of(Scale scale, unsigned width) {
  std::vector<int64_t> weights(width);
  for (unsigned i = 0; i < width; ++i)
    weights[i] = static_cast<int64_t>(static_cast<uint64_t>(scale.factor) << i);
  if (scale.is_signed && width > 0) weights.back() = wrapping_sub(0, weights.back());
  return weights;
}

std::optional<Scale> scale_of(const std::vector<int64_t>& weights) {
  if (weights.empty()) return Scale{};
  for (const bool is_signed : {false, true}) {
    const Scale scale{weights[0], is_signed};
    if (weights_of(scale, weights.size()) == weights) return scale;
  }
  return std::nullopt;
}

}  // namespace encfuzz
