#include "tables/name_index.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

namespace encfuzz {
namespace {

uint32_t hash_of(std::string_view name) { return std::hash<std::string_view>{}(name); }

}  // namespace

size_t NameIndex::place_of(std::string_view name, uint32_t hash) const {
  for (size_t place = hash;; ++place) {
    place &= slots_.size() - 1;
    const Slot& slot = slots_[place];
    if (slot.index == kNone ||
        (slot.hash == hash && std::string_view(&names_[slot.start], slot.size) == name))
      return place;
  }
}

uint32_t NameIndex::find(std::string_view name) const {
  return slots_.empty() ? kNone : slots_[place_of(name, hash_of(name))].index;
}

void NameIndex::reserve(size_t count) {
  const size_t size = std::bit_ceil(std::max<size_t>(count * 2, 16));
  if (size <= slots_.size()) return;
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(size)))
    if (slot.index != kNone) slots_[place_of({&names_[slot.start], slot.size}, slot.hash)] = slot;
}

bool NameIndex::add(std::string_view name, uint32_t index) {
  reserve(count_ + 1);
  const uint32_t hash = hash_of(name);
  Slot& slot = slots_[place_of(name, hash)];
  if (slot.index != kNone) return false;
  slot = {hash, index, static_cast<uint32_t>(names_.size()), static_cast<uint32_t>(name.size())};
  names_ += name;
  ++count_;
  return true;
}

}  // namespace encfuzz
