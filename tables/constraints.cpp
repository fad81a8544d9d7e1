#include "tables/constraints.h"

#include <algorithm>
#include <set>
#include <utility>

namespace encfuzz {
namespace {

constexpr unsigned kMaxTries = 1U << 16;

// Backtracks over the constraints in order. Only the bits that later ones look at can make a dead
// end, so each setting of those is tried once.
class Search {
 public:
  explicit Search(std::span<const Constraint* const> constraints)
      : constraints_(constraints), ahead_(constraints.size() + 1) {
    for (size_t i = constraints.size(); i-- > 0;)
      ahead_[i] = ahead_[i + 1] | constraints[i]->bits.mask();
  }

  bool meet(size_t index, const Word& kept, Word& word) {
    if (index == constraints_.size()) return true;
    if (index > 0 && !tried_.emplace(index, word & kept & ahead_[index]).second) return false;
    const Constraint& constraint = *constraints_[index];
    const uint64_t open = constraint.bits.get(~kept);
    const uint64_t fixed = constraint.bits.get(word) & ~open;
    uint64_t choice = 0;
    unsigned tries = 0;
    do {
      if (constraint.values.contains(fixed | choice)) {
        word = constraint.bits.put(word, fixed | choice);
        if (meet(index + 1, kept | constraint.bits.mask(), word)) return true;
      }
      choice = (choice - open) & open;
    } while (choice != 0 && ++tries < kMaxTries);
    return false;
  }

 private:
  std::span<const Constraint* const> constraints_;
  std::vector<Word> ahead_;
  std::set<std::pair<size_t, Word>> tried_;
};

}  // namespace

std::vector<Constraint> constraints_of(const Table& table, const Layout& layout) {
  std::vector<Constraint> constraints;
  constraints.reserve(layout.guards.size());
  for (const Guard& guard : layout.guards)
    constraints.push_back({guard.bits, table.sets[guard.set].values});
  for (const Field& field : layout.fields)
    if (const Type& type = table.types[field.type]; type.has(Value::Kind::excluded))
      constraints.push_back({field.bits, type.allowed()});
  return constraints;
}

bool repair(std::span<const Constraint> constraints, const Word& kept, Random& random, Word& word) {
  for (unsigned round = 0; round < 24; ++round) {
    bool all_hold = true;
    for (const Constraint& constraint : constraints) {
      if (constraint.holds(word)) continue;
      if (!(constraint.bits.mask() & ~kept).any()) return false;
      all_hold = false;
      const uint64_t raw = constraint.values.at(random.below(constraint.values.size()));
      word = constraint.bits.put(word, raw).with(kept, word);
    }
    if (all_hold) return true;
  }
  return false;
}

std::optional<Word> solve(std::span<const Constraint* const> constraints, const Word& kept,
                          Word word) {
  // Constraints that share no open bit are solved apart, or a dead end in one would be met again
  // for every choice in the others.
  std::vector<const Constraint*> rest(constraints.begin(), constraints.end());
  // The narrow ones first, since they decide the most for the least search.
  std::ranges::stable_sort(rest, {}, [](const Constraint* each) { return each->bits.width(); });
  while (!rest.empty()) {
    std::vector<const Constraint*> group;
    Word shared;
    for (auto next = rest.begin(); next != rest.end();) {
      shared |= (*next)->bits.mask() & ~kept;
      group.push_back(*next);
      rest.erase(next);
      next = std::ranges::find_if(
          rest, [&](const Constraint* other) { return (other->bits.mask() & shared).any(); });
    }
    if (!Search(group).meet(0, kept, word)) return std::nullopt;
  }
  return word;
}

}  // namespace encfuzz
