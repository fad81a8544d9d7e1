// Seeded random numbers and a hash that are the same on every platform and in every release.
#pragma once

#include <cstdint>
#include <string_view>

#include "tables/word.h"

namespace encfuzz {

// FNV-1a. Finding ids and saved inputs rest on it, so it must never change.
constexpr uint64_t stable_hash(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<uint8_t>(c)) * 0x100000001b3;
  return hash;
}

// SplitMix64. The standard's distributions differ between libraries, and its engines are too
// costly to seed once per case.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}
  Random(uint64_t seed, uint64_t stream) : state_(Random(seed).next() ^ Random(~stream).next()) {}

  uint64_t next() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  uint64_t below(uint64_t limit) { return (static_cast<__uint128_t>(next()) * limit) >> 64; }
  bool one_in(uint64_t n) { return below(n) == 0; }
  Word word() { return {{next(), next(), next()}}; }

  template <typename Items>
  const auto& pick(const Items& items) {
    return items[below(items.size())];
  }

 private:
  uint64_t state_;
};

}  // namespace encfuzz
