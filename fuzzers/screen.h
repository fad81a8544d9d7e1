// Chooses the cases of a fuzzer that get the costly checks. The others are only decoded, by the
// table and every oracle, and compared.
#pragma once

#include <vector>

#include "conformance/observe/target.h"

namespace encfuzz {

// It picks a line of assembly, a case with a setting or a lead, and the first case of a row or of
// an extreme value in a layout's field. Of the rest it picks a fixed share, and prefers those with
// a value that it has not picked for that row's field.
class Screen {
 public:
  explicit Screen(const Target& target)
      : target_(target), picked_(kMarks + target.table.rows.size() + 1) {}

  bool picks(const Case& each);

 private:
  static constexpr size_t kMarks = size_t{1} << 24;

  const Target& target_;
  std::vector<bool> picked_;  // By a hash, and then by row.
  size_t passed_ = 0;  // The cases that it did not pick, less those that have paid for a pick.
};

}  // namespace encfuzz
