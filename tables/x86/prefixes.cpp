#include "tables/x86/prefixes.h"

#include <algorithm>
#include <string_view>

#include "tables/x86/packing.h"

namespace encfuzz::x86 {
namespace {

// What goes before an instruction's own legacy prefixes, and what goes after them.
struct Stack {
  std::string_view before;
  std::string_view after;
  bool wide = false;  // Also set REX.W.
};

constexpr std::array<Stack, 29> kStacks = {{
    // Each that can choose an opcode, on either side of those that do, with and without REX.W.
    {"\x66", ""},
    {"\xf2", ""},
    {"\xf3", ""},
    {"", "\x66"},
    {"", "\xf2"},
    {"", "\xf3"},
    {"", "", true},
    {"\x66", "", true},
    {"\xf2", "", true},
    {"\xf3", "", true},
    {"\x66", "\xf3", true},
    // Another prefix between those and the opcode.
    {"", "\x2e"},
    {"", "\x67"},
    {"", "\x2e", true},
    {"\x66", "\x2e", true},
    {"\xf3", "\x64"},
    // Two that can choose an opcode, of which the second is not last.
    {"", "\xf3\x67"},
    {"", "\xf2\x2e"},
    {"", "\x66\x67"},
    // Two of one group.
    {"\x66\x66", ""},
    {"\xf2\xf3", ""},
    {"\xf3\xf2", ""},
    {"\x64\x65", ""},
    {"\x64\x3e", ""},
    // A lock, first and not.
    {"\xf0", ""},
    {"\x3e\xf0", ""},
    // A REX that is not last, and so has no effect.
    {"\x4f\x3e", ""},
    {"", "\x4f\x40"},
    {"\x4f", ""},
}};

// Two that can choose an opcode, with a segment or an idle REX between them. Before VEX or EVEX,
// one of them is enough to make the bytes invalid.
constexpr std::array<Stack, 3> kPartedStacks = {
    {{"", "\x2e\x66"}, {"", "\x2e\xf3"}, {"\x66\x40", "\x67"}}};

Encoding inserted(const Encoding& bytes, unsigned at, std::string_view more) {
  return Encoding::of(bytes.bytes().first(at))
      .followed_by(Encoding::of({reinterpret_cast<const uint8_t*>(more.data()), more.size()}))
      .followed_by(Encoding::of(bytes.bytes().subspan(at)));
}

Encoding stacked(Word word, const Stack& stack, Mode mode) {
  if (stack.wide) kW.set(word, 1);
  const Encoding bytes = pack(word, mode);
  unsigned legacy = count_prefixes(bytes, mode);
  if (legacy > 0 && is_rex(bytes.bytes()[legacy - 1])) --legacy;
  return inserted(inserted(bytes, legacy, stack.after), 0, stack.before);
}

}  // namespace

void prefix_variants(const Word& word, Mode mode, uint64_t key, std::vector<Encoding>& found) {
  const auto add = [&](const Stack& stack) {
    if (mode == Mode::bits64 || !(stack.wide || std::ranges::any_of(stack.before, is_rex) ||
                                  std::ranges::any_of(stack.after, is_rex)))
      found.push_back(stacked(word, stack, mode));
  };
  if (kKind.get(word) != kLegacy) return add(kStacks[key % kStacks.size()]);
  std::ranges::for_each(kStacks, add);
  std::ranges::for_each(kPartedStacks, add);
}

Encoding vary_prefixes(const Encoding& bytes, Mode mode, Random& random) {
  Encoding varied = bytes;
  const bool flood = random.one_in(16);
  for (uint64_t changes = flood ? 6 + random.below(9) : 1 + random.below(3); changes > 0;
       --changes) {
    const unsigned count = count_prefixes(varied, mode);
    uint8_t* prefixes = varied.word.bytes();
    if (!flood && count > 1 && random.one_in(3)) {
      const uint64_t first = random.below(count - 1);
      std::swap(prefixes[first], prefixes[first + 1]);
      continue;
    }
    uint8_t added = random.pick(kLegacyPrefixes);
    if (flood) {
      added = random.pick(kSegmentPrefixes);
    } else if (count > 0 && random.one_in(4)) {
      added = prefixes[random.below(count)];
    } else if (mode == Mode::bits64 && random.one_in(5)) {
      added = 0x40 | random.below(16);
    }
    varied = inserted(varied, flood ? 0 : random.below(count + 1),
                      {reinterpret_cast<const char*>(&added), 1});
  }
  return varied;
}

}  // namespace encfuzz::x86
