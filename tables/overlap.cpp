#include "tables/overlap.h"

#include <algorithm>

#include "tables/constraints.h"

namespace encfuzz {

std::vector<Overlap> find_overlaps(const Table& table, const std::vector<bool>& chosen) {
  std::vector<std::vector<Constraint>> constraints;
  constraints.reserve(table.layouts.size());
  for (const Layout& layout : table.layouts) constraints.push_back(constraints_of(table, layout));

  struct Entry {
    uint64_t mask;  // The first limb rules out nearly every pair.
    uint64_t value;
    FormId id;
  };
  std::vector<Entry> entries;
  for (RowId row = 0; row < table.rows.size(); ++row) {
    uint32_t index = 0;
    for (const Form& form : table.rows[row].forms)
      entries.push_back({form.mask.limbs[0], form.value.limbs[0], {row, index++}});
  }

  std::vector<Overlap> overlaps;
  std::vector<const Constraint*> both;
  const auto others = std::ranges::stable_partition(
      entries, [&](const Entry& entry) { return chosen.empty() || chosen[entry.id.row]; });
  for (auto first = entries.begin(); first != others.begin(); ++first) {
    for (auto second = first + 1; second != entries.end(); ++second) {
      if (((first->value ^ second->value) & first->mask & second->mask) != 0) continue;
      const Form& a = table.rows[first->id.row].forms[first->id.form];
      const Form& b = table.rows[second->id.row].forms[second->id.form];
      if (((a.value ^ b.value) & a.mask & b.mask).any()) continue;
      both.clear();
      for (const Form* form : {&a, &b})
        for (const Constraint& constraint : constraints[form->layout]) both.push_back(&constraint);
      if (const auto word = solve(both, a.mask | b.mask, a.value | b.value)) {
        const unsigned size = std::max(table.layout_of(a).size, table.layout_of(b).size);
        overlaps.push_back({first->id, second->id, Encoding::of(*word, size)});
      }
    }
  }
  return overlaps;
}

}  // namespace encfuzz
