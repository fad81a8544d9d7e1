// An ordered selection of a word's bits, read and written as one number.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "tables/word.h"

namespace encfuzz {

class BitField {
 public:
  // Adjacent bits within one limb.
  struct Run {
    uint8_t limb;
    uint8_t from;  // Position in the limb.
    uint8_t to;    // Position in the number.
    uint8_t width;
  };

  BitField() = default;
  // At most 64 positions, the least significant first.
  explicit BitField(std::vector<uint8_t> positions) : positions_(std::move(positions)) {
    for (size_t i = 0; i < positions_.size(); ++i) {
      const uint8_t position = positions_[i];
      mask_.set(position);
      if (i > 0 && position == positions_[i - 1] + 1 && position % 64 != 0) {
        ++runs_.back().width;
      } else {
        runs_.push_back({static_cast<uint8_t>(position / 64), static_cast<uint8_t>(position % 64),
                         static_cast<uint8_t>(i), 1});
      }
    }
  }

  uint64_t get(const Word& word) const {
    uint64_t raw = 0;
    for (const Run& run : runs_)
      raw |= ((word.limbs[run.limb] >> run.from) & low_bits(run.width)) << run.to;
    return raw;
  }
  Word put(Word word, uint64_t raw) const {
    for (const Run& run : runs_) {
      const uint64_t mask = low_bits(run.width) << run.from;
      uint64_t& limb = word.limbs[run.limb];
      limb = (limb & ~mask) | (((raw >> run.to) << run.from) & mask);
    }
    return word;
  }

  unsigned width() const { return positions_.size(); }
  const Word& mask() const { return mask_; }
  std::span<const uint8_t> positions() const { return positions_; }
  std::span<const Run> runs() const { return runs_; }

  friend bool operator==(const BitField& a, const BitField& b) {
    return a.positions_ == b.positions_;
  }

 private:
  std::vector<uint8_t> positions_;
  std::vector<Run> runs_;
  Word mask_;
};

}  // namespace encfuzz
