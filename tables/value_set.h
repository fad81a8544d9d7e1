// A set of field values, kept as sorted ranges.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <span>
#include <vector>

namespace encfuzz {

class ValueSet {
 public:
  struct Range {
    uint64_t first;
    uint64_t last;
    uint64_t rank;  // How many members precede `first`.
    friend auto operator<=>(const Range&, const Range&) = default;
  };

  // Ranges must arrive in ascending order.
  void append(uint64_t first, uint64_t last) {
    if (!ranges_.empty() && ranges_.back().last + 1 == first) {
      ranges_.back().last = last;
    } else {
      ranges_.push_back({first, last, size_});
    }
    size_ += last - first + 1;
  }

  bool contains(uint64_t value) const {
    const auto range = std::ranges::lower_bound(ranges_, value, {}, &Range::last);
    return range != ranges_.end() && range->first <= value;
  }
  // The member with `rank` smaller members.
  uint64_t at(uint64_t rank) const {
    const Range& range = *(std::ranges::upper_bound(ranges_, rank, {}, &Range::rank) - 1);
    return range.first + (rank - range.rank);
  }
  uint64_t size() const { return size_; }
  std::span<const Range> ranges() const { return ranges_; }

  friend auto operator<=>(const ValueSet&, const ValueSet&) = default;

 private:
  std::vector<Range> ranges_;
  uint64_t size_ = 0;
};

}  // namespace encfuzz
