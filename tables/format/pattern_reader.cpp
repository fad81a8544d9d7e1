#include "tables/format/pattern_reader.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "tables/io/text.h"

namespace encfuzz {
namespace {

bool is_pattern(std::string_view word) {
  bool in_count = false;
  return std::ranges::all_of(word, [&](char c) {
    if (c == '{' || c == '}') return std::exchange(in_count, c == '{') != in_count;
    return in_count || c == '0' || c == '1' || c == '.' || c == '-' || c == 'z' || c == 'o';
  });
}

// Joins the pattern words at the front of `words`, with `.{3}` written out as `...`.
Result<std::string> take_pattern(std::span<const std::string_view>& words) {
  std::string pattern;
  pattern.reserve(kMaxLayoutBits);
  for (; !words.empty() && is_pattern(words[0]); words = words.subspan(1)) {
    for (std::string_view rest = words[0]; !rest.empty();) {
      const auto [plain, counted] = cut(rest, "{");
      pattern += plain;
      if (plain.size() == rest.size()) break;
      const auto [digits, after] = cut(counted, "}");
      const int64_t count = parse_integer(digits).value_or(0);
      if (plain.empty() || digits.size() == counted.size() || count < 1 || count > kMaxLayoutBits)
        return bad_input("'{}' has a bad count; write it as .{{8}}", printable(words[0], 40));
      pattern.append(count - 1, plain.back());
      rest = after;
    }
  }
  return pattern;
}

struct PatternByte {
  uint8_t open;
  uint8_t ignored;
  uint8_t ones;
  uint8_t should_be;
};

// Eight characters of a pattern, the highest bit first.
PatternByte read_pattern_byte(const char* characters) {
  static constexpr auto meaning_of = [] {
    std::array<uint32_t, 256> meanings{};
    const auto mean = [&](char c, PatternByte bits) {
      meanings[c] = std::bit_cast<uint32_t>(bits);
    };
    mean('.', {1, 0, 0, 0});
    mean('-', {0, 1, 0, 0});
    mean('1', {0, 0, 1, 0});
    mean('z', {0, 0, 0, 1});
    mean('o', {0, 0, 1, 1});
    return meanings;
  }();
  uint32_t all = 0;
  for (const unsigned char c : std::string_view(characters, 8)) all = (all << 1) | meaning_of[c];
  return std::bit_cast<PatternByte>(all);
}

}  // namespace

Result<Form> read_pattern(std::string_view row, const Table& table, uint32_t layout_id,
                          const Word& used_bits, std::span<const std::string_view>& words) {
  Form form;
  form.layout = layout_id;
  const Layout& layout = table.layout_of(form);
  ENCFUZZ_TRY(pattern, take_pattern(words));
  if (pattern.size() != size_t{8} * layout.size)
    return bad_input("{} has a pattern of {} bits, but layout {} has {}", row, pattern.size(),
                     layout.name, layout.size * 8);
  for (unsigned low = 0; low < pattern.size(); low += 8) {
    const PatternByte bits = read_pattern_byte(&pattern[pattern.size() - 8 - low]);
    const unsigned byte = table.units.place(low, layout.size) / 8;
    const unsigned used = used_bits.bytes()[byte];
    if (const unsigned wrong = (bits.open & ~used) | (bits.ignored & used); wrong != 0) {
      const unsigned bit = std::countr_zero(wrong);
      if (((used >> bit) & 1) != 0)
        return bad_input("{} ignores bit {}, which layout {} uses", row, low + bit, layout.name);
      return bad_input("{} leaves bit {} unassigned; give it a field or mark it ignored with -",
                       row, low + bit);
    }
    form.mask.bytes()[byte] = ~(bits.open | bits.ignored);
    form.value.bytes()[byte] = bits.ones;
    form.should_be.bytes()[byte] = bits.should_be;
  }
  return form;
}

}  // namespace encfuzz
