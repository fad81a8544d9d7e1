// Where each part of an x86 instruction lies in its word. docs/tables.md has the same list.
// Bits that VEX and EVEX store inverted are upright here, so that zero is always the plain value.
#pragma once

#include <array>
#include <cstdint>

#include "tables/word.h"

namespace encfuzz::x86 {

// Some adjacent bits of the word's first limb.
struct Part {
  uint8_t first;
  uint8_t width = 1;

  constexpr uint64_t mask() const { return low_bits(width) << first; }
  constexpr uint64_t of(uint64_t value) const { return (value << first) & mask(); }
  unsigned get(const Word& word) const { return (word.limbs[0] & mask()) >> first; }
  bool in(const Word& word) const { return (word.limbs[0] & mask()) != 0; }
  void set(Word& word, uint64_t value) const {
    word.limbs[0] = (word.limbs[0] & ~mask()) | of(value);
  }
};

template <typename... Parts>
constexpr uint64_t mask_of(const Parts&... parts) {
  return (parts.mask() | ...);
}

inline constexpr Part kOpcode{0, 8};
inline constexpr Part kMap{8, 4};
inline constexpr Part kKind{12, 2};
inline constexpr Part kMemory{14};  // ModRM.mod is not 3.
inline constexpr Part kReg{15, 3};
inline constexpr Part kR{18};
inline constexpr Part kR4{19};
inline constexpr Part kRm{20, 3};  // With a SIB byte, its base.
inline constexpr Part kB{23};
inline constexpr Part kB4{24};
inline constexpr Part kIndex{25, 3};
inline constexpr Part kX{28};
inline constexpr Part kX4{29};
inline constexpr Part kVvvv{30, 4};
inline constexpr Part kV4{34};
inline constexpr Part kScale{35, 2};
inline constexpr Part kSib{37};
inline constexpr Part kBareSib{38};  // The SIB byte says no more than the base needs.
// Absolute with a SIB byte, or outside 64-bit mode; else after rip.
inline constexpr Part kBaseless{39};
inline constexpr Part kSegment{40, 3};    // From 1: es, cs, ss, ds, fs, gs.
inline constexpr Part kOtherAddress{43};  // Prefix 67, which halves the size, or doubles 16 bits.
inline constexpr Part kRex{44};           // Or REX2.
inline constexpr Part kRex2{45};
inline constexpr Part kOperand16{46};
inline constexpr Part kPp{47, 2};  // 2 is F3 and 3 is F2. 1 is 66, but only after VEX and the like.
inline constexpr Part kRepeat{48};  // The high bit of kPp.
inline constexpr Part kW{49};
inline constexpr Part kLength{50, 2};
inline constexpr Part kBroadcast{52};
inline constexpr Part kZeroing{53};
inline constexpr Part kMask{54, 3};
// These three ask for a longer encoding than is needed.
inline constexpr Part kDisplacement32{57};
inline constexpr Part kDisplacement8{58};
inline constexpr Part kVex3{59};

inline constexpr unsigned kDisplacementOffset = 8;  // In bytes. It has four, as it was encoded.
inline constexpr unsigned kImmediateOffset = 12;
inline constexpr unsigned kMaxImmediate = 8;
inline constexpr unsigned kMaxLength = 15;

enum class Mode : uint8_t { bits16, bits32, bits64 };
inline constexpr std::array kModes = {Mode::bits16, Mode::bits32, Mode::bits64};

// Such an address has no SIB byte. Its word has bx, bp, si or di as the base, and in place of that
// byte may add si or di.
inline bool has_16_bit_address(const Word& word, Mode mode) {
  return mode == (kOtherAddress.in(word) ? Mode::bits32 : Mode::bits16);
}

// With its scale.
constexpr uint64_t index_bits(Mode mode) {
  return mask_of(kIndex, kScale) | (mode == Mode::bits64 ? mask_of(kX, kX4) : 0);
}

enum Kind : uint8_t { kLegacy, kVex, kXop, kEvex };
// After 0F 0F, the opcode follows the operands.
inline constexpr unsigned kMap3dNow = 15;

inline int32_t displacement_of(const Word& word) { return static_cast<int32_t>(word.limbs[1]); }
inline void set_displacement(Word& word, int32_t value) {
  word.limbs[1] = (word.limbs[1] & ~low_bits(32)) | static_cast<uint32_t>(value);
}
// Without a base, B4 has nothing to extend. LLVM 22 then takes a SIB byte to name r21 or r29 and
// loses the displacement, which is a fault for `check` to report and not one for a table to learn.
inline Word without_idle_base(Word word) {
  if (kBaseless.in(word) && kMemory.in(word)) kB4.set(word, 0);
  return word;
}
constexpr bool fits_a_byte(int32_t value) { return value >= -128 && value < 128; }

}  // namespace encfuzz::x86
