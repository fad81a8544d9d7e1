// What tells one case of a fuzzer from another, where the oracles give no coverage.
#pragma once

#include <cstdint>
#include <vector>

#include "conformance/triage/judgement.h"

namespace encfuzz {

// libFuzzer scans a counter for each after every input, so four times as many run much slower.
inline constexpr size_t kTraitNumbers = 1 << 16;

struct CaseTrait {
  uint32_t index;  // Of the case.
  uint16_t number;
};

// Zero, all ones, or else the kind of operand.
inline uint64_t value_class(const Type& type, uint64_t raw) {
  if (raw == 0) return 0;
  if (raw == low_bits(type.width())) return 1;
  return 2 + static_cast<uint64_t>(type.entry(raw).kind);
}

// One for each instruction, for each class of value in each layout's fields, for each combination
// of verdicts, and for each cause.
std::vector<CaseTrait> traits_of(const Triaged& batch);

}  // namespace encfuzz
