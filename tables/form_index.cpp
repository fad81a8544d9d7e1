#include "tables/form_index.h"

#include <algorithm>

namespace encfuzz {

FormIndex::FormIndex(const Table& table) {
  for (RowId row = 0; row < table.rows.size(); ++row)
    for (uint32_t index = 0; const Form& form : table.rows[row].forms)
      entries_.push_back({form.mask & ~form.should_be, form.value, {row, index++}});
  nodes_.push_back({0, static_cast<uint32_t>(entries_.size())});
  for (uint32_t node = 0; node < nodes_.size(); ++node) split(node);
}

// By the bit that parts a sample of the node's forms most evenly.
void FormIndex::split(uint32_t node) {
  constexpr uint32_t leaf_size = 16;
  constexpr uint32_t samples = 32;
  const uint32_t first = nodes_[node].first;
  const uint32_t end = nodes_[node].end;
  if (end - first <= leaf_size) return;
  std::array<std::array<uint32_t, 2>, size_t{kMaxBytes} * 8> counts{};
  for (uint32_t at = first; at < end; at += 1 + ((end - first) / samples))
    for (const uint8_t bit : entries_[at].mask.positions())
      ++counts[bit][entries_[at].value.bit(bit) ? 1 : 0];
  const auto* best =
      std::ranges::max_element(counts, {}, [](const auto& count) { return count[0] * count[1]; });
  if ((*best)[0] * (*best)[1] == 0) return;
  const int bit = static_cast<int>(best - counts.begin());
  const auto from = entries_.begin();
  const auto open = std::partition(from + first, from + end,
                                   [&](const Entry& entry) { return entry.mask.bit(bit); });
  const auto ones =
      std::partition(from + first, open, [&](const Entry& entry) { return !entry.value.bit(bit); });
  const std::array<uint32_t, 4> bounds = {first, static_cast<uint32_t>(ones - from),
                                          static_cast<uint32_t>(open - from), end};
  nodes_[node] = {.first = static_cast<uint32_t>(nodes_.size()), .bit = bit};
  for (size_t child = 0; child < 3; ++child) nodes_.push_back({bounds[child], bounds[child + 1]});
}

std::vector<FormId> FormIndex::allowing(const Word& value, const Word& mask) const {
  std::vector<FormId> found;
  for (std::vector<uint32_t> pending = {0}; !pending.empty();) {
    const Node& node = nodes_[pending.back()];
    pending.pop_back();
    for (uint32_t at = node.first; at < node.end; ++at)
      if (!((entries_[at].value ^ value) & entries_[at].mask & mask).any())
        found.push_back(entries_[at].id);
    for (uint32_t child = 0; child < 3 && node.bit >= 0; ++child)
      if (child == 2 || !mask.bit(node.bit) || value.bit(node.bit) == (child == 1))
        pending.push_back(node.first + child);
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace encfuzz
