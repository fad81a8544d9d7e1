#include "conformance/setup.h"

namespace encfuzz {

Result<Setup> Setup::open(const Installation& installation, const SetupOptions& options,
                          size_t jobs, bool in_process) {
  ENCFUZZ_TRY(target, Target::load(installation, options.target, options.table));
  ENCFUZZ_TRY(panel, Panel::open(installation, *target, {options.oracles, jobs, in_process}));
  ENCFUZZ_TRY(baseline, Baseline::load(installation, *target, panel, options.baseline));
  return Setup{std::move(target), std::move(panel), std::move(baseline)};
}

}  // namespace encfuzz
