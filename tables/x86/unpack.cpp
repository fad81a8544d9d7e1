// From bytes to a word.
#include <algorithm>
#include <cstring>

#include "tables/x86/packing.h"

namespace encfuzz::x86 {
namespace {

// The opcodes with a ModRM byte: a row for each high nibble, in which bit n is low nibble n.
constexpr std::array<uint16_t, 16> kOneByteModrm = {0x0f0f, 0x0f0f, 0x0f0f, 0x0f0f, 0x0000, 0x0000,
                                                    0x0a0c, 0x0000, 0xffff, 0x0000, 0x0000, 0x0000,
                                                    0x00f3, 0xff0f, 0x0000, 0xc0c0};
constexpr std::array<uint16_t, 16> kTwoByteModrm = {0x200f, 0xffff, 0xffff, 0x0000, 0xffff, 0xffff,
                                                    0xffff, 0xff7f, 0x0000, 0xffff, 0xf8f8, 0xffff,
                                                    0x00ff, 0xffff, 0xffff, 0xffff};

bool is_prefix(uint8_t byte, Mode mode) {
  return (mode == Mode::bits64 && is_rex(byte)) || std::ranges::count(kLegacyPrefixes, byte) > 0;
}

class Unpacker {
 public:
  Unpacker(const Encoding& bytes, Mode mode) : mode_(mode) {
    std::memcpy(bytes_.data(), bytes.word.bytes(), kMaxBytes);
  }

  std::optional<Unpacked> run() {
    if (peek() != kLockPrefix) read_prefixes();
    if (!read_opcode()) return std::nullopt;
    if (has_modrm(word_)) read_modrm();
    if (kKind.get(word_) == kLegacy && kMap.get(word_) == kMap3dNow) kOpcode.set(word_, next());
    std::memcpy(word_.bytes() + kImmediateOffset, &bytes_[at_], kMaxImmediate);
    return Unpacked{word_, at_};
  }

 private:
  uint8_t peek() const { return bytes_[at_]; }
  uint8_t next() { return bytes_[at_++]; }

  bool read_legacy_prefix(uint8_t byte) {
    if (byte == 0x66) {
      kOperand16.set(word_, 1);
    } else if (byte == 0x67) {
      kOtherAddress.set(word_, 1);
    } else if (byte == 0xf2 || byte == 0xf3) {
      kPp.set(word_, byte == 0xf2 ? 3 : 2);
    } else if (byte == kLockPrefix) {
      locked_ = true;
    } else {
      const auto* segment = std::ranges::find(kSegmentPrefixes, byte);
      if (segment == kSegmentPrefixes.end()) return false;
      kSegment.set(word_, segment - kSegmentPrefixes.begin() + 1);
    }
    return true;
  }

  void read_prefixes() {
    while ((mode_ == Mode::bits64 && is_rex(peek())) || read_legacy_prefix(peek())) ++at_;
    if (at_ > 0 && is_rex(bytes_[at_ - 1])) set_rex(bytes_[at_ - 1]);
  }

  void set_rex(unsigned bits) {
    kRex.set(word_, 1);
    kW.set(word_, bits >> 3);
    kR.set(word_, bits >> 2);
    kX.set(word_, bits >> 1);
    kB.set(word_, bits);
  }

  void set_inverted_rxb(unsigned byte) {
    kR.set(word_, ~byte >> 7);
    kX.set(word_, ~byte >> 6);
    kB.set(word_, ~byte >> 5);
  }

  void set_vvvv_and_pp(unsigned byte) {
    kVvvv.set(word_, ~byte >> 3);
    kPp.set(word_, byte);
  }

  bool read_vex(uint8_t escape) {
    kKind.set(word_, escape == 0x8f ? kXop : kVex);
    const unsigned first = next();
    const unsigned last = escape == 0xc5 ? first : next();
    set_vvvv_and_pp(last);
    kLength.set(word_, (last >> 2) & 1);
    if (escape == 0xc5) {
      kR.set(word_, ~first >> 7);
      kMap.set(word_, 1);
      return true;
    }
    set_inverted_rxb(first);
    kMap.set(word_, first);
    kW.set(word_, last >> 7);
    kVex3.set(word_, 1);
    return (first & 0x10) == 0;
  }

  void read_evex() {
    kKind.set(word_, kEvex);
    const unsigned first = next();
    set_inverted_rxb(first);
    kR4.set(word_, ~first >> 4);
    kB4.set(word_, first >> 3);
    kMap.set(word_, first & 7);
    const unsigned second = next();
    kW.set(word_, second >> 7);
    set_vvvv_and_pp(second);
    kX4.set(word_, ~second >> 2);
    const unsigned third = next();
    kZeroing.set(word_, third >> 7);
    kLength.set(word_, third >> 5);
    kBroadcast.set(word_, third >> 4);
    kV4.set(word_, ~third >> 3);
    kMask.set(word_, third);
  }

  void read_rex2() {
    const unsigned bits = next();
    set_rex(bits);
    kRex2.set(word_, 1);
    kMap.set(word_, bits >> 7);
    kR4.set(word_, bits >> 6);
    kX4.set(word_, bits >> 5);
    kB4.set(word_, bits >> 4);
  }

  bool read_opcode() {
    const uint8_t first = next();
    // 8F is also pop, whose ModRM.reg is 0. Outside 64-bit mode the others take memory operands.
    const bool is_escape = mode_ == Mode::bits64 || peek() >= 0xc0;
    if ((is_escape && (first == 0xc4 || first == 0xc5 || first == 0x62)) ||
        (first == 0x8f && (peek() & 0x38) != 0)) {
      // These stand in for 66, F2, F3 and REX, and fault after one of them or a lock.
      if (locked_ || (word_.limbs[0] & mask_of(kOperand16, kPp, kRex)) != 0) return false;
      if (first == 0x62) read_evex();
      if (first != 0x62 && !read_vex(first)) return false;
    } else if (first == 0xd5 && mode_ == Mode::bits64) {
      if (kRex.in(word_)) return false;
      read_rex2();
      // REX2 is the last prefix, and stands in for the escape.
      if (kMap.get(word_) == 0 && (peek() == 0x0f || is_prefix(peek(), mode_))) return false;
    } else if (first != 0x0f) {
      --at_;
    } else if (peek() == 0x0f) {
      ++at_;
      kMap.set(word_, kMap3dNow);
      return true;
    } else if (peek() == 0x38 || peek() == 0x3a) {
      kMap.set(word_, next() == 0x38 ? 2 : 3);
    } else {
      kMap.set(word_, 1);
    }
    kOpcode.set(word_, next());
    return true;
  }

  void read_modrm() {
    const unsigned modrm = next();
    const unsigned mod = modrm >> 6;
    kReg.set(word_, modrm >> 3);
    kRm.set(word_, modrm);
    if (mod == 3) return;
    kMemory.set(word_, 1);
    if (has_16_bit_address(word_, mode_)) return read_16_bit_address(mod);
    if (kRm.get(word_) == 4) {
      const unsigned sib = next();
      kSib.set(word_, 1);
      kScale.set(word_, sib >> 6);
      kIndex.set(word_, sib >> 3);
      kRm.set(word_, sib);
    }
    const bool baseless = mod == 0 && kRm.get(word_) == 5;
    const bool unindexed = (word_.limbs[0] & index_bits(mode_)) == kIndex.of(4);
    kBaseless.set(word_, baseless ? 1 : 0);
    kBareSib.set(word_, unindexed && (baseless || kRm.get(word_) == 4) ? 1 : 0);
    read_displacement<int32_t>(mod);
  }

  void read_16_bit_address(unsigned mod) {
    const auto [base, index] = kAddresses16[kRm.get(word_)];
    kBaseless.set(word_, mod == 0 && kRm.get(word_) == 6 ? 1 : 0);
    kRm.set(word_, base);
    kSib.set(word_, index != 0 ? 1 : 0);
    kIndex.set(word_, index);
    read_displacement<int16_t>(mod);
  }

  template <typename Long>
  void read_displacement(unsigned mod) {
    if (mod == 1) {
      kDisplacement8.set(word_, 1);
      set_displacement(word_, static_cast<int8_t>(next()));
    } else if (mod == 2 || kBaseless.in(word_)) {
      Long displacement = 0;
      std::memcpy(&displacement, &bytes_[at_], sizeof displacement);
      at_ += sizeof displacement;
      kDisplacement32.set(word_, 1);
      set_displacement(word_, displacement);
    }
  }

  // Room for the longest instruction after nothing but prefixes.
  std::array<uint8_t, size_t{2} * kMaxBytes> bytes_{};
  Mode mode_;
  unsigned at_ = 0;
  Word word_;
  bool locked_ = false;
};

}  // namespace

unsigned count_prefixes(const Encoding& bytes, Mode mode) {
  return std::ranges::find_if_not(bytes.bytes(),
                                  [&](uint8_t byte) { return is_prefix(byte, mode); }) -
         bytes.bytes().begin();
}

bool has_modrm(const Word& word) {
  const unsigned map = kMap.get(word);
  const unsigned opcode = kOpcode.get(word);
  // vzeroupper and vzeroall.
  if (kKind.get(word) != kLegacy) return kKind.get(word) != kVex || map != 1 || opcode != 0x77;
  return map > 1 ||
         (((map == 0 ? kOneByteModrm : kTwoByteModrm)[opcode >> 4] >> (opcode & 15)) & 1) != 0;
}

std::optional<Unpacked> unpack(const Encoding& bytes, Mode mode) {
  return Unpacker(bytes, mode).run();
}

}  // namespace encfuzz::x86
