// descriptor: an opcode agrees with the other forms of its instruction, and has its own mnemonic.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "conformance/compare/comparison.h"

namespace encfuzz {

// One thing that siblings should agree on.
struct Trait {
  friend auto operator<=>(const Trait&, const Trait&) = default;

  std::string property;      // A flag, `tie`, `implicit uses` or `implicit defs`.
  std::string subject = {};  // The register, of those two.
};

// Nothing if the row does not show it, as an excerpt may not.
std::optional<bool> has_trait(const Table& table, const Row& row, const Trait& trait);

// The real opcodes of a table, in groups by their names.
class SiblingGroups {
 public:
  // Both must outlive it.
  SiblingGroups(const Table& table, std::span<const Profile::Siblings> sets);

  // Where a clear majority of its siblings differs from the row, and where it has the mnemonic and
  // the operands of an opcode that is named after that mnemonic.
  std::vector<Difference> oddities_of(RowId id);

 private:
  using Index = std::unordered_map<std::string, std::vector<RowId>>;

  const std::vector<RowId>& group_of(size_t set, const std::string& stem);
  void compare_in(size_t number, const Row& row, std::vector<Difference>& found);
  void compare_mnemonic(const Row& row, std::vector<Difference>& found) const;

  const Table* table_;
  std::span<const Profile::Siblings> sets_;
  std::vector<Index> by_stem_;  // For each set; empty until it is first needed.
  Index by_mnemonic_;
};

// Its first two words, without digits. One class of TableGen most often defines all the opcodes
// whose names begin alike, so they share their faults.
std::string beginning_of(std::string name);
// The name without these parts, in which `#` is any number and a final `$` the name's end.
std::string without_parts(std::string_view name, std::span<const std::string> parts);

// The groups are those of the oracle's description, and are made when they are first needed.
void compare_siblings(const Observations& seen, size_t oracle, std::optional<SiblingGroups>& groups,
                      Comparison& out);

}  // namespace encfuzz
