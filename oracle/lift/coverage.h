// Which of a back end's real opcodes no target has, and why.
#pragma once

#include <algorithm>
#include <array>

#include "oracle/installation.h"

namespace encfuzz {

struct Coverage {
  // A later one, on any target, takes the place of an earlier.
  enum class Reason : uint8_t { code_generation, no_decoder, duplicate };
  static constexpr std::array<std::string_view, 3> kReasonNames = {"code generation only",
                                                                   "no decoder", "duplicate"};
  struct Missing {
    std::string opcode;
    Reason reason = Reason::code_generation;
    std::string decodes_as = {};
  };

  size_t count(Reason reason) const {
    return std::ranges::count(missing, reason, &Missing::reason);
  }
  size_t covered() const { return opcodes - missing.size(); }

  size_t opcodes = 0;
  std::vector<Missing> missing;
};

// Asks the oracle to encode each such opcode on each target of the back end.
Result<Coverage> measure_coverage(const Installation& installation, const std::string& back_end,
                                  const std::string& oracle);

std::string format_coverage(const Coverage& coverage);
// From the data folder; nothing if it has no file for this back end.
Result<std::optional<Coverage>> read_coverage(const Installation& installation,
                                              const std::string& back_end);

}  // namespace encfuzz
