// How the differences of one case bear on each other.
#pragma once

#include <optional>
#include <span>

#include "conformance/triage/judgement.h"

namespace encfuzz {

// The numbers of a batch's differences, by their cases.
struct ByCase {
  std::span<const uint32_t> at(size_t index) const {
    if (starts.empty()) return {};
    return std::span(numbers).subspan(starts[index], starts[index + 1] - starts[index]);
  }

  std::vector<uint32_t> starts;
  std::vector<uint32_t> numbers;
};

ByCase group_by_case(const Triaged& batch);

// The earlier fault on the same case that this one only follows from, if any. A wrong operand, say,
// is then encoded and printed wrongly too.
std::optional<size_t> root_of(const Triaged& batch, const ByCase& by_case, size_t at);

// A lifted table has all that its origin decodes. That is an instruction only if it also assembles.
bool is_on_valid_instruction(const Triaged& batch, const ByCase& by_case, size_t at);

}  // namespace encfuzz
