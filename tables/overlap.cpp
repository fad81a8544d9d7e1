#include "tables/overlap.h"

#include <algorithm>

#include "tables/constraints.h"

namespace encfuzz {

std::vector<Overlap> find_overlaps(const Table& table, const std::vector<bool>& chosen) {
  std::vector<std::vector<Constraint>> constraints;
  constraints.reserve(table.layouts.size());
  for (const Layout& layout : table.layouts) constraints.push_back(constraints_of(table, layout));

  const auto is_chosen = [&](RowId row) { return chosen.empty() || chosen[row]; };
  const FormIndex index(table);
  std::vector<Overlap> overlaps;
  std::vector<const Constraint*> both;
  for (const FormId first : index.allowing({}, {})) {
    if (!is_chosen(first.row)) continue;
    const Form& a = table.rows[first.row].forms[first.form];
    for (const FormId second : index.allowing(a.value, a.mask)) {
      if (second <= first && is_chosen(second.row)) continue;
      const Form& b = table.rows[second.row].forms[second.form];
      if (((a.value ^ b.value) & a.mask & b.mask).any()) continue;
      both.clear();
      for (const Form* form : {&a, &b})
        for (const Constraint& constraint : constraints[form->layout]) both.push_back(&constraint);
      if (const auto word = solve(both, a.mask | b.mask, a.value | b.value)) {
        const unsigned size = std::max(table.layout_of(a).size, table.layout_of(b).size);
        overlaps.push_back({first, second, Encoding::of(*word, size)});
      }
    }
  }
  return overlaps;
}

}  // namespace encfuzz
