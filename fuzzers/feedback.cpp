#include "fuzzers/feedback.h"

#include <array>
#include <deque>

#include "fuzzers/traits.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __sanitizer_cov_8bit_counters_init(uint8_t* first, uint8_t* end);
extern "C" void __sanitizer_cov_pcs_init(const uintptr_t* first, const uintptr_t* end);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace encfuzz {
namespace {

__attribute__((used, section("__libfuzzer_extra_counters"))) std::array<uint8_t, kTraitNumbers>
    counters;

}  // namespace

void watch_coverage(std::span<uint8_t> edges) {
  if (edges.empty()) return;
  __sanitizer_cov_8bit_counters_init(edges.data(), edges.data() + edges.size());
  // libFuzzer wants an address and flags for each, and keeps them to its end.
  static std::deque<std::vector<uintptr_t>> tables;
  const std::vector<uintptr_t>& table = tables.emplace_back(2 * edges.size());
  __sanitizer_cov_pcs_init(table.data(), table.data() + table.size());
}

// Counters are set and not counted: how often an input repeats something is not news.
void give_feedback(const Triaged& batch) {
  for (const CaseTrait& trait : traits_of(batch)) counters[trait.number] = 1;
}

}  // namespace encfuzz
