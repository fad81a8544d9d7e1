// From a word to bytes.
#include <algorithm>

#include "tables/x86/packing.h"

namespace encfuzz::x86 {
namespace {

class Packer {
 public:
  Packer(const Word& word, Mode mode) : word_(word), mode_(mode), modrm_(has_modrm(word)) {
    // With R or X, the escapes of VEX and EVEX would be les, lds and bound.
    if (mode != Mode::bits64) word_.limbs[0] &= ~mask_of(kR, kX);
    if (mode != Mode::bits64 && kKind.get(word_) == kLegacy)
      word_.limbs[0] &= ~mask_of(kRex, kRex2, kW, kB, kR4, kX4, kB4);
    if (!modrm_ || !kMemory.in(word_) || !kBareSib.in(word_) || has_16_bit_address(word_, mode))
      return;
    word_.limbs[0] &= ~(index_bits(mode) | kRm.mask());
    word_.limbs[0] |= kSib.of(1) | kIndex.of(4) | kRm.of(4);
  }

  Encoding run() {
    const unsigned kind = kKind.get(word_);
    const bool opcode_last = kind == kLegacy && kMap.get(word_) == kMap3dNow;
    if (const unsigned segment = kSegment.get(word_); segment - 1 < kSegmentPrefixes.size())
      put(kSegmentPrefixes[segment - 1]);
    if (kOtherAddress.in(word_)) put(0x67);
    if (kind == kLegacy) {
      put_legacy();
    } else if (kind == kEvex) {
      put_evex();
    } else {
      put_vex();
    }
    if (!opcode_last) put(kOpcode.get(word_));
    if (modrm_) put_modrm();
    if (opcode_last) put(kOpcode.get(word_));
    for (unsigned i = kImmediateOffset; i < kMaxBytes && bytes_.size < kMaxBytes; ++i)
      put(word_.bytes()[i]);
    return bytes_;
  }

 private:
  void put(unsigned byte) { bytes_.word.bytes()[bytes_.size++] = byte; }
  unsigned at(const Part& part, unsigned shift) const { return part.get(word_) << shift; }
  unsigned inverted(const Part& part, unsigned shift) const {
    return (~part.get(word_) & low_bits(part.width)) << shift;
  }
  bool any(uint64_t mask) const { return (word_.limbs[0] & mask) != 0; }
  unsigned inverted_rxb() const { return inverted(kR, 7) | inverted(kX, 6) | inverted(kB, 5); }

  void put_legacy() {
    if (kOperand16.in(word_)) put(0x66);
    if (kRepeat.in(word_)) put(kPp.get(word_) == 3 ? 0xf2 : 0xf3);
    const unsigned map = kMap.get(word_);
    const unsigned wrxb = at(kW, 3) | at(kR, 2) | at(kX, 1) | at(kB, 0);
    if (any(mask_of(kRex2, kR4, kX4, kB4))) {
      put(0xd5);
      put((map > 0 ? 0x80 : 0) | at(kR4, 6) | at(kX4, 5) | at(kB4, 4) | wrxb);
    } else {
      if (wrxb != 0 || kRex.in(word_)) put(0x40 | wrxb);
      if (map > 0) put(0x0f);
    }
    if (map == kMap3dNow) {
      put(0x0f);
    } else if (map > 1) {
      put(map == 2 ? 0x38 : 0x3a);
    }
  }

  void put_vex() {
    const unsigned last = inverted(kVvvv, 3) | ((kLength.get(word_) & 1) << 2) | at(kPp, 0);
    const bool xop = kKind.get(word_) == kXop;
    if (xop || kMap.get(word_) != 1 || any(mask_of(kVex3, kW, kX, kB)) ||
        (mode_ != Mode::bits64 && kVvvv.get(word_) > 7)) {
      put(xop ? 0x8f : 0xc4);
      put(inverted_rxb() | at(kMap, 0));
      put(at(kW, 7) | last);
    } else {
      put(0xc5);
      put(inverted(kR, 7) | last);
    }
  }

  void put_evex() {
    put(0x62);
    put(inverted_rxb() | inverted(kR4, 4) | at(kB4, 3) | (kMap.get(word_) & 7));
    put(at(kW, 7) | inverted(kVvvv, 3) | inverted(kX4, 2) | at(kPp, 0));
    put(at(kZeroing, 7) | at(kLength, 5) | at(kBroadcast, 4) | inverted(kV4, 3) | at(kMask, 0));
  }

  void put_modrm() {
    if (!kMemory.in(word_)) {
      put(0xc0 | at(kReg, 3) | at(kRm, 0));
      return;
    }
    if (has_16_bit_address(word_, mode_)) return put_16_bit_address();
    const bool baseless = kBaseless.in(word_);
    const unsigned base = baseless ? 5 : kRm.get(word_);
    const int32_t displacement = displacement_of(word_);
    // Base 5 without a displacement would mean no base.
    unsigned size = displacement != 0 || base == 5 || kDisplacement8.in(word_) ? 1 : 0;
    if (baseless || kDisplacement32.in(word_) || !fits_a_byte(displacement)) size = 4;
    const unsigned mod = baseless ? 0 : std::min(size, 2U);
    const bool sib = kSib.in(word_) || base == 4;
    put((mod << 6) | at(kReg, 3) | (sib ? 4 : base));
    if (sib) put((kSib.in(word_) ? at(kScale, 6) | at(kIndex, 3) : 4 << 3) | base);
    for (unsigned i = 0; i < size; ++i) put(word_.bytes()[kDisplacementOffset + i]);
  }

  void put_16_bit_address() {
    const bool baseless = kBaseless.in(word_);
    const uint8_t index = kSib.in(word_) ? 6 | kIndex.get(word_) : 0;
    uint8_t base = kRm.get(word_);
    if (base < 5 || (base > 5 && index != 0)) base = 3;
    const unsigned rm =
        baseless ? 6
                 : std::ranges::find(kAddresses16, std::pair{base, index}) - kAddresses16.begin();
    const auto displacement = static_cast<int16_t>(displacement_of(word_));
    unsigned size = displacement != 0 || rm == 6 || kDisplacement8.in(word_) ? 1 : 0;
    if (baseless || kDisplacement32.in(word_) || !fits_a_byte(displacement)) size = 2;
    put(((baseless ? 0 : size) << 6) | at(kReg, 3) | rm);
    for (unsigned i = 0; i < size; ++i) put(word_.bytes()[kDisplacementOffset + i]);
  }

  Word word_;
  Mode mode_;
  bool modrm_;
  Encoding bytes_;
};

}  // namespace

Encoding pack(const Word& word, Mode mode) { return Packer(word, mode).run(); }

}  // namespace encfuzz::x86
