// The conditions that a layout puts on a word's bits, and ways to meet them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tables/random.h"
#include "tables/table.h"

namespace encfuzz {

struct Constraint {
  BitField bits;
  ValueSet values;

  bool holds(const Word& word) const { return values.contains(bits.get(word)); }
};

// One for each guard, and for each field whose type excludes values.
std::vector<Constraint> constraints_of(const Table& table, const Layout& layout);

// Redraws the bits of broken constraints, other than `kept`, a bounded number of times. Returns
// whether all then hold.
bool repair(std::span<const Constraint> constraints, const Word& kept, Random& random, Word& word);

// A word that agrees with `word` under `kept` and meets every constraint, if there is one. The
// search is exhaustive, but for constraints with over 16 open bits, of which it tries 2^16 values.
std::optional<Word> solve(std::span<const Constraint* const> constraints, const Word& kept,
                          Word word);

}  // namespace encfuzz
