// Finds an index by name.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace encfuzz {

inline constexpr uint32_t kNone = ~uint32_t{0};

// A map's node for each name would slow the reading of a large table. So this keeps the names in
// one string, and probes one array.
class NameIndex {
 public:
  uint32_t find(std::string_view name) const;
  // False if the name is taken.
  bool add(std::string_view name, uint32_t index);
  void reserve(size_t count);

 private:
  struct Slot {
    uint32_t hash = 0;
    uint32_t index = kNone;  // In an empty one.
    uint32_t start = 0;
    uint32_t size = 0;
  };

  // The slot that has the name, or else the empty one that would.
  size_t place_of(std::string_view name, uint32_t hash) const;

  std::vector<Slot> slots_;  // A power of two of them, at most half in use.
  std::string names_;
  size_t count_ = 0;
};

}  // namespace encfuzz
