// Bits as a manual prints them, from the highest, with `.` for any.
#pragma once

#include <optional>
#include <string>

#include "tables/word.h"

namespace encfuzz {

struct BitPattern {
  // Nothing unless it spells whole units. Spaces do not count.
  static std::optional<BitPattern> parse(std::string text, const Units& units);

  bool begins(const Encoding& bytes) const {
    return bytes.size >= size && (bytes.word & mask) == value;
  }

  uint8_t size = 0;
  Word mask;
  Word value;
};

}  // namespace encfuzz
