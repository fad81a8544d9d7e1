// The bits of one instruction. Bit n is bit n % 8 of byte n / 8 in memory, on every target.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace encfuzz {

static_assert(std::endian::native == std::endian::little, "Word views its limbs as bytes");

inline constexpr unsigned kMaxBytes = 24;

constexpr uint64_t low_bits(unsigned count) {
  return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

struct Word {
  std::array<uint64_t, 3> limbs{};

  // Ones in the first `size` bytes.
  static Word of_size(unsigned size) {
    const unsigned bits = size * 8;
    return {{low_bits(bits), bits > 64 ? low_bits(bits - 64) : 0,
             bits > 128 ? low_bits(bits - 128) : 0}};
  }

  bool bit(unsigned n) const { return ((limbs[n / 64] >> (n % 64)) & 1) != 0; }
  void set(unsigned n) { limbs[n / 64] |= uint64_t{1} << (n % 64); }
  Word flipped(unsigned n) const {
    Word word = *this;
    word.limbs[n / 64] ^= uint64_t{1} << (n % 64);
    return word;
  }
  bool any() const { return (limbs[0] | limbs[1] | limbs[2]) != 0; }
  unsigned count() const {
    return std::popcount(limbs[0]) + std::popcount(limbs[1]) + std::popcount(limbs[2]);
  }
  std::vector<uint8_t> positions() const {
    std::vector<uint8_t> found;
    for (unsigned limb = 0; limb < limbs.size(); ++limb)
      for (uint64_t rest = limbs[limb]; rest != 0; rest &= rest - 1)
        found.push_back((limb * 64) + std::countr_zero(rest));
    return found;
  }

  uint8_t* bytes() { return reinterpret_cast<uint8_t*>(limbs.data()); }
  const uint8_t* bytes() const { return reinterpret_cast<const uint8_t*>(limbs.data()); }

  friend Word operator&(const Word& a, const Word& b) {
    return {{a.limbs[0] & b.limbs[0], a.limbs[1] & b.limbs[1], a.limbs[2] & b.limbs[2]}};
  }
  friend Word operator|(const Word& a, const Word& b) {
    return {{a.limbs[0] | b.limbs[0], a.limbs[1] | b.limbs[1], a.limbs[2] | b.limbs[2]}};
  }
  friend Word operator^(const Word& a, const Word& b) {
    return {{a.limbs[0] ^ b.limbs[0], a.limbs[1] ^ b.limbs[1], a.limbs[2] ^ b.limbs[2]}};
  }
  Word operator~() const { return {{~limbs[0], ~limbs[1], ~limbs[2]}}; }
  Word& operator|=(const Word& other) { return *this = *this | other; }
  Word& operator&=(const Word& other) { return *this = *this & other; }
  friend bool operator==(const Word& a, const Word& b) { return !(a ^ b).any(); }
  friend auto operator<=>(const Word&, const Word&) = default;

  // This word with the bits under `mask` taken from `other`.
  Word with(const Word& mask, const Word& other) const { return *this ^ ((*this ^ other) & mask); }
};

// A run of bytes, zero past its size.
struct Encoding {
  uint8_t size = 0;
  Word word;

  static Encoding of(std::span<const uint8_t> bytes) {
    Encoding encoding;
    encoding.size = std::min<size_t>(bytes.size(), kMaxBytes);
    std::copy_n(bytes.data(), encoding.size, encoding.word.bytes());
    return encoding;
  }
  static Encoding of(const Word& word, unsigned size) {
    return {static_cast<uint8_t>(size), word & Word::of_size(size)};
  }
  std::span<const uint8_t> bytes() const { return {word.bytes(), size}; }

  // These bytes and then `next`, cut at kMaxBytes.
  Encoding followed_by(const Encoding& next) const {
    Encoding joined = *this;
    joined.size = std::min<unsigned>(size + next.size, kMaxBytes);
    std::copy_n(next.word.bytes(), joined.size - size, joined.word.bytes() + size);
    return joined;
  }

  friend bool operator==(const Encoding&, const Encoding&) = default;
  friend auto operator<=>(const Encoding&, const Encoding&) = default;
};

// How a target's manual numbers the bits of an instruction that spans several bytes.
struct Units {
  uint8_t size = 4;
  bool big_endian = false;
  bool high_first = false;  // The first unit in memory holds the highest bits, as in Thumb.

  // Maps the manual's bit number to the Word's, and, being its own inverse, back.
  unsigned place(unsigned bit, unsigned instruction_size) const {
    unsigned unit = bit / 8 / size;
    unsigned byte = bit / 8 % size;
    if (high_first) unit = (instruction_size / size) - 1 - unit;
    if (big_endian) byte = size - 1 - byte;
    return (((unit * size) + byte) * 8) + (bit % 8);
  }
  friend bool operator==(const Units&, const Units&) = default;
};

}  // namespace encfuzz
