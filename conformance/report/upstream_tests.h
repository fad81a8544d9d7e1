// A finding as a test for the oracle's own suite: LLVM's lit, or Capstone's cstest.
#pragma once

#include <string>

#include "conformance/run/reproduction.h"

namespace encfuzz {

// Each test expects the right behaviour where encfuzz knows it, and so fails until the fault is
// fixed.
Result<std::string> lit_test(const Setup& setup, const Reproduction& reproduction);
Result<std::string> cstest_case(const Setup& setup, const Reproduction& reproduction);

}  // namespace encfuzz
