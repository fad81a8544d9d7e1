// What `repro --emit` writes for an oracle's own project. An error says why there is no such thing.
#pragma once

#include "conformance/report/prover.h"
#include "conformance/run/reproduction.h"
#include "conformance/run/versions.h"

namespace encfuzz {

// These fail on the oracle that has the fault. For an input without one, they pass.
Result<std::string> lit_test(const Setup& setup, const Reproduction& reproduction, Prover& prover);
Result<std::string> cstest_case(const Setup& setup, Reproduction reproduction, Prover& prover);

// Its first lines say how to build and run it, and what it then prints.
Result<std::string> show_program(const Setup& setup, const Reproduction& reproduction,
                                 Prover& prover);

// What is known of a fault beyond one input.
struct Spread {
  std::vector<std::string> opcodes;  // Empty if no run or baseline has them.
  std::vector<VersionTrial> versions;
};

// Markdown, for the first fault.
std::string issue_text(const Setup& setup, const Reproduction& reproduction, const Spread& spread,
                       Prover& prover);

// The first fault that an oracle of this product is suspected of, and that oracle; or else no
// fault, and the first such oracle. It is an error if the faults are all another's.
Result<std::pair<const Finding*, size_t>> fault_of(const Setup& setup,
                                                   const Reproduction& reproduction,
                                                   std::string_view product);

}  // namespace encfuzz
