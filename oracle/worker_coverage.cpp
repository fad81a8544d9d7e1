#include "oracle/worker_coverage.h"

#include <algorithm>
#include <cstring>

namespace encfuzz {
namespace {

// These are for libFuzzer's hooks, which a library calls as it is loaded.
constinit bool started = false;
constinit std::array<std::span<uint8_t>, 256> regions;
constinit size_t region_count = 0;

}  // namespace

void start_coverage() { started = true; }

void pass_coverage(Channel& channel) {
  size_t first = 0;
  for (const std::span<uint8_t> region : std::span(regions).first(region_count)) {
    for (size_t at = 0; at < region.size(); ++at) {
      // Nearly all are zero.
      if (uint64_t eight = 0; at + sizeof eight <= region.size()) {
        std::memcpy(&eight, &region[at], sizeof eight);
        if (eight == 0) at += sizeof eight - 1;
      }
      if (region[at] == 0) continue;
      uint8_t& sum = channel.coverage[(first + at) % channel.coverage.size()];
      sum = std::min(sum + std::exchange(region[at], 0), UINT8_MAX);
    }
    first += region.size();
  }
  channel.edges = std::min(first, channel.coverage.size());
}

// The names are clang's. They are weak, since a build with a sanitizer has its own.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

#define ENCFUZZ_HOOK __attribute__((weak))

__attribute__((weak)) thread_local uintptr_t __sancov_lowest_stack = 0;

ENCFUZZ_HOOK void __sanitizer_cov_8bit_counters_init(uint8_t* first, uint8_t* end) {
  // Each object of a library may name the same region.
  if (started && region_count < regions.size() &&
      (region_count == 0 || regions[region_count - 1].data() != first))
    regions[region_count++] = {first, end};
}
ENCFUZZ_HOOK void __sanitizer_cov_pcs_init() {}
ENCFUZZ_HOOK void __sanitizer_cov_trace_pc_indir() {}
ENCFUZZ_HOOK void __sanitizer_cov_trace_switch() {}
ENCFUZZ_HOOK void __sanitizer_cov_trace_cmp1() {}
ENCFUZZ_HOOK void __sanitizer_cov_trace_cmp2() {}
ENCFUZZ_HOOK void __sanitizer_cov_trace_cmp4() {}
ENCFUZZ_HOOK void __sanitizer_cov_trace_cmp8() {}
ENCFUZZ_HOOK void __sanitizer_cov_trace_const_cmp1() {}
ENCFUZZ_HOOK void __sanitizer_cov_trace_const_cmp2() {}
ENCFUZZ_HOOK void __sanitizer_cov_trace_const_cmp4() {}
ENCFUZZ_HOOK void __sanitizer_cov_trace_const_cmp8() {}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // namespace encfuzz
