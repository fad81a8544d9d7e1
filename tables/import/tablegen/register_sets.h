// Works out the members of register classes from the set operations that define them.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "tables/import/tablegen/records.h"

namespace encfuzz::tablegen {

using Members = std::vector<const Record*>;

class RegisterSets {
 public:
  explicit RegisterSets(const Records& records) : records_(records) {}

  // Empty where the dump does not hold them all: TableGen makes up a tuple's registers later.
  const Members& members(const Record& register_class);

 private:
  std::optional<Members> evaluate(const Init& set);
  std::optional<Members> operate(const Init& dag);
  std::optional<Members> sequence(const std::vector<Init>& arguments) const;

  const Records& records_;
  std::map<const Record*, Members> known_;
  unsigned depth_ = 0;
};

}  // namespace encfuzz::tablegen
