#include "oracle/qemu/situations.h"

#include "oracle/qemu/guest/protocol.h"
#include "tables/random.h"

namespace encfuzz {
namespace {

// The sum of two, or one scaled by 32, is still in the case's memory.
constexpr uint64_t kPointers = 0x100400;

enum class Content : uint8_t {
  pointers,
  short_pointers,  // In lanes of 32 bits.
  equal,           // For a compare-and-swap.
  mixed,           // Pointers, and small lengths or indices.
  small,
  zero,
  random,
  floats,     // Near 1 in lanes of any width, so that sums and quotients are rounded.
  singles,    // With ones above, as some machines keep a narrow one in a wide register,
  halves,     // or a narrower.
  denormals,  // These two are what a floating-point mode changes.
  not_numbers,
  extremes,  // Which saturate.
};

struct Recipe {
  Content addresses;
  Content numbers;  // And memory.
  bool is_wild = false;
};

using enum Content;
constexpr std::array kRecipes = {
    Recipe{pointers, pointers},    Recipe{mixed, floats},        Recipe{pointers, short_pointers},
    Recipe{mixed, random},         Recipe{equal, equal},         Recipe{pointers, random},
    Recipe{pointers, floats},      Recipe{pointers, denormals},  Recipe{pointers, not_numbers},
    Recipe{pointers, singles},     Recipe{pointers, halves},     Recipe{pointers, extremes},
    Recipe{mixed, small},          Recipe{pointers, zero},       Recipe{small, small},
    Recipe{zero, denormals},       Recipe{random, random, true}, Recipe{random, floats, true},
    Recipe{extremes, floats, true}};
static_assert(kRecipes.size() * 2 <= GUEST_FILLS);

uint64_t in_quarters(Random& random, uint64_t base, uint64_t spread) {
  uint64_t chunk = 0;
  for (int i = 0; i < 4; ++i) chunk = (chunk << 16) | (base + random.below(spread));
  return chunk;
}

uint64_t draw_chunk(Content content, bool is_wide, Random& source) {
  const auto pointer = [&] { return kPointers + (64 * source.below(32)); };
  const auto lanes = [&](const auto& lane) {
    const uint64_t low = lane();
    return is_wide ? low : low | (lane() << 32);
  };
  switch (content) {
    case pointers:
      return lanes(pointer);
    case short_pointers:
      return draw_chunk(pointers, false, source);
    case equal:
      return lanes([] { return kPointers; });
    case mixed:
      return lanes([&] { return source.one_in(2) ? pointer() : 16 * source.below(4); });
    case small:
      return lanes([&] { return source.below(12); });
    case zero:
      return 0;
    case random:
      break;
    case floats:
      return in_quarters(source, 0x3fe0, 0x40);
    case singles:
      return in_quarters(source, 0x3f00, 0x200) | ~uint64_t{0xffffffff};
    case halves:
      return in_quarters(source, 0x3800, 0x1000) | ~uint64_t{0xffff};
    case denormals:
      return in_quarters(source, 1, 15);
    case not_numbers:
      return in_quarters(source, 0x7ff1, 15);
    case extremes:
      return source.pick(std::array<uint64_t, 6>{~uint64_t{0}, uint64_t{1} << 63, ~uint64_t{0} >> 1,
                                                 0x8000000080000000, 0x8000800080008000,
                                                 0x8080808080808080});
  }
  return source.next();
}

void draw_bytes(const Machine& machine, Content content, Random& source, std::span<uint8_t> bytes) {
  uint64_t chunk = 0;
  for (uint32_t byte = 0; byte < bytes.size(); ++byte, chunk >>= 8) {
    if (byte % 8 == 0) chunk = draw_chunk(content, machine.address_size == 8, source);
    bytes[machine.place_of(byte, bytes.size())] = chunk;
  }
}

void draw_unit(const Machine& machine, const Machine::Unit& unit, Content content, Random& source,
               State& state) {
  UnitBits bytes{};
  draw_bytes(machine, unit.holds == Machine::Holds::bits ? random : content, source,
             std::span(bytes).first(unit.size));
  if (!unit.values.empty()) {
    uint64_t value = source.pick(unit.values);
    for (uint32_t byte = 0; byte < unit.size; ++byte, value >>= 8)
      bytes[machine.place_of(byte, unit.size)] = value;
  }
  for (uint32_t i = 0; i < unit.size; ++i)
    state[unit.offset + i] =
        (state[unit.offset + i] & ~unit.bits[i]) | (bytes[i] & unit.bits[i]) | unit.set[i];
}

// What another value can be drawn from.
Content besides(Content content) {
  return content == equal ? pointers : content == zero ? small : content;
}

Situation situation_of(const Machine& machine, const State& initial, size_t index) {
  constexpr int tries = 64;
  const Recipe& recipe = kRecipes[index];
  Random source(index);
  Situation situation{initial, initial, {}, recipe.is_wild, recipe.addresses == equal};
  for (const Machine::Unit& unit : machine.units) {
    const Content content =
        unit.holds == Machine::Holds::addresses ? recipe.addresses : recipe.numbers;
    draw_unit(machine, unit, content, source, situation.state);
    for (int i = 0; i == 0 || (i < tries && machine.value_in(situation.state, unit) ==
                                                machine.value_in(situation.other, unit));
         ++i)
      draw_unit(machine, unit, besides(content), source, situation.other);
    // Each mode is then sure to change. A condition such as "N equals V" needs the other times.
    if (unit.holds == Machine::Holds::bits && unit.values.empty() && index % 3 != 0) {
      State opposite = situation.state;
      for (uint8_t& byte : opposite) byte = ~byte;
      copy_unit(unit, opposite, situation.other);
    }
  }
  for (const size_t side : {0, 1}) {
    situation.fills[side].resize(GUEST_PAGE);
    draw_bytes(machine, side == 0 ? recipe.numbers : besides(recipe.numbers), source,
               situation.fills[side]);
  }
  return situation;
}

}  // namespace

std::vector<Situation> situations_of(const Machine& machine, const State& initial) {
  std::vector<Situation> all;
  while (all.size() < kRecipes.size()) all.push_back(situation_of(machine, initial, all.size()));
  return all;
}

void copy_unit(const Machine::Unit& unit, std::span<const uint8_t> from, std::span<uint8_t> to) {
  for (uint32_t i = 0; i < unit.size; ++i)
    to[unit.offset + i] ^= (to[unit.offset + i] ^ from[unit.offset + i]) & unit.bits[i];
}

}  // namespace encfuzz
