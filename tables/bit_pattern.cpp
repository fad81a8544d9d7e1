#include "tables/bit_pattern.h"

namespace encfuzz {

std::optional<BitPattern> BitPattern::parse(std::string text, const Units& units) {
  std::erase(text, ' ');
  if (text.empty() || text.size() % (size_t{8} * units.size) != 0 ||
      text.size() > size_t{8} * kMaxBytes || text.find_first_not_of("01.") != std::string::npos)
    return std::nullopt;
  BitPattern pattern;
  pattern.size = text.size() / 8;
  for (unsigned bit = 0; bit < text.size(); ++bit) {
    const char c = text[text.size() - 1 - bit];
    if (c != '.') pattern.mask.set(units.place(bit, pattern.size));
    if (c == '1') pattern.value.set(units.place(bit, pattern.size));
  }
  return pattern;
}

}  // namespace encfuzz
