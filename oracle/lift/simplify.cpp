#include "oracle/lift/simplify.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <optional>

namespace encfuzz {
namespace {

bool is_known(const Value& entry) { return entry.kind != Value::Kind::excluded; }

// The lookup on only the bits at `order`, in that order; nothing if its entries then clash.
std::optional<DraftField> select(const DraftField& field, const std::vector<uint8_t>& order) {
  std::vector<uint8_t> positions;
  positions.reserve(order.size());
  for (const uint8_t index : order) positions.push_back(field.bits.positions()[index]);
  DraftField selected{BitField(std::move(positions)), field.type};
  selected.type.entries.assign(size_t{1} << order.size(), Value::excluded());
  const BitField chosen(order);
  for (uint64_t raw = 0; raw < field.type.entries.size(); ++raw) {
    const Value& entry = field.type.entries[raw];
    Value& slot = selected.type.entries[chosen.get(Word{{raw}})];
    if (is_known(entry) && is_known(slot) && slot != entry) return std::nullopt;
    if (is_known(entry)) slot = entry;
  }
  return selected;
}

std::vector<uint8_t> all_bits(const DraftField& field) {
  std::vector<uint8_t> order(field.bits.width());
  std::iota(order.begin(), order.end(), 0);
  return order;
}

// What setting the bit most often adds to an entry, where both entries are known.
std::optional<int64_t> usual_change(const std::vector<Value>& entries, unsigned bit) {
  std::map<int64_t, size_t> counts;
  const size_t step = size_t{1} << bit;
  for (size_t raw = 0; raw < entries.size(); ++raw)
    if ((raw & step) == 0 && is_known(entries[raw]) && is_known(entries[raw | step]))
      ++counts[wrapping_sub(entries[raw | step].number, entries[raw].number)];
  if (counts.empty()) return std::nullopt;
  return std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })
      ->first;
}

// The bits of the operand that equal this bit of the field in every entry.
uint64_t copies_of(const std::vector<Value>& entries, unsigned bit) {
  uint64_t copies = ~uint64_t{0};
  for (size_t raw = 0; raw < entries.size(); ++raw)
    if (const auto number = static_cast<uint64_t>(entries[raw].number); is_known(entries[raw]))
      copies &= ((raw >> bit) & 1) != 0 ? number : ~number;
  return copies;
}

void drop_idle_bits(DraftField& field) {
  uint64_t copied = 0;
  for (unsigned bit = field.bits.width(); bit-- > 0;) {
    // Under a guard such as "two of four bits", any one bit follows from the others. Keep it if it
    // is what the operand is made of.
    if (!usual_change(field.type.entries, bit)) {
      const uint64_t copies = copies_of(field.type.entries, bit);
      if ((copies & ~std::exchange(copied, copied | copies)) != 0) continue;
    }
    std::vector<uint8_t> order = all_bits(field);
    order.erase(order.begin() + bit);
    if (auto smaller = select(field, order)) field = std::move(*smaller);
  }
}

std::optional<DraftField> as_weights(const DraftField& field) {
  const std::vector<Value>& entries = field.type.entries;
  Type sum;
  for (unsigned bit = 0; bit < field.bits.width(); ++bit) {
    const uint64_t copies = copies_of(entries, bit);
    sum.weights.push_back(usual_change(entries, bit).value_or(copies & -copies));
  }
  if (!sum.has_independent_weights()) return std::nullopt;
  for (uint64_t raw = 0; raw < entries.size(); ++raw) {
    if (!is_known(entries[raw])) continue;
    const Value offset = Value::imm(wrapping_sub(entries[raw].number, sum.weigh(raw)));
    if (sum.entries.empty()) sum.entries.push_back(offset);
    if (entries[raw].kind != Value::Kind::imm || offset != sum.entries[0]) return std::nullopt;
  }
  std::vector<uint8_t> order = all_bits(field);
  std::ranges::sort(order, {}, [&](uint8_t bit) {
    return std::countr_zero(static_cast<uint64_t>(sum.weights[bit]));
  });
  std::vector<uint8_t> positions;
  Type sorted = sum;
  for (size_t i = 0; i < order.size(); ++i) {
    positions.push_back(field.bits.positions()[order[i]]);
    sorted.weights[i] = sum.weights[order[i]];
  }
  return DraftField{BitField(std::move(positions)), std::move(sorted)};
}

size_t count_breaks(const std::vector<Value>& entries) {
  size_t breaks = 0;
  for (size_t i = 2; i < entries.size(); ++i) {
    const int64_t step = wrapping_sub(entries[i].number, entries[i - 1].number);
    const int64_t before = wrapping_sub(entries[i - 1].number, entries[i - 2].number);
    if (entries[i].kind != entries[i - 1].kind || (step != before && step != 0 && before != 0))
      ++breaks;
  }
  return breaks;
}

void put_in_counting_order(DraftField& field) {
  std::vector<uint64_t> sizes;
  for (unsigned bit = 0; bit < field.bits.width(); ++bit) {
    const int64_t change = usual_change(field.type.entries, bit).value_or(INT64_MAX);
    sizes.push_back(change < 0 ? wrapping_sub(0, change) : change);
  }
  std::vector<uint8_t> order = all_bits(field);
  std::ranges::stable_sort(order, {}, [&](uint8_t bit) { return sizes[bit]; });
  if (auto sorted = select(field, order);
      sorted && count_breaks(sorted->type.entries) < count_breaks(field.type.entries))
    field = std::move(*sorted);
}

bool implies(const Constraint& strong, const Constraint& weak) {
  if ((weak.bits.mask() & ~strong.bits.mask()).any() || strong.bits.width() > kMaxLookupBits)
    return false;
  for (uint64_t rank = 0; rank < strong.values.size(); ++rank)
    if (!weak.holds(strong.bits.put({}, strong.values.at(rank)))) return false;
  return true;
}

// Guards that are needed, with the bits of each in the order of their positions.
void drop_implied_guards(DraftForm& form) {
  std::vector<Constraint> kept;
  for (const DraftField& field : form.fields)
    if (field.type.has(Value::Kind::excluded)) kept.push_back({field.bits, field.type.allowed()});
  const auto lookups = std::ssize(kept);
  std::ranges::stable_sort(form.guards, std::greater{},
                           [](const Constraint& guard) { return guard.bits.width(); });
  for (Constraint& guard : form.guards)
    if (guard.values.size() <= low_bits(guard.bits.width()) &&
        std::ranges::none_of(kept, [&](const Constraint& other) { return implies(other, guard); }))
      kept.push_back(std::move(guard));
  form.guards.assign(kept.begin() + lookups, kept.end());
  std::ranges::stable_sort(form.guards, {},
                           [](const Constraint& guard) { return guard.bits.mask(); });
}

}  // namespace

void simplify(DraftForm& form) {
  for (DraftField& field : form.fields) {
    if (field.type.low_width() > 0 || field.bits.width() == 0 || field.type.is_list()) continue;
    // The new field may accept more than the old, so the exclusions become a guard if need be.
    form.guards.push_back({field.bits, field.type.allowed()});
    drop_idle_bits(field);
    if (auto sum = as_weights(field)) {
      field = std::move(*sum);
    } else {
      put_in_counting_order(field);
    }
  }
  drop_implied_guards(form);
}

}  // namespace encfuzz
