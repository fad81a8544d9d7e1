// Places rows on a map of the encoding space, which is drawn over a few telling bits.
#pragma once

#include <string>
#include <vector>

#include "tables/table.h"

namespace encfuzz {

class SpaceMap {
 public:
  // Takes the bits that divide the forms most evenly.
  explicit SpaceMap(const Table& table);

  // As the manual numbers them in the most usual size of instruction, the highest first.
  std::vector<unsigned> bit_numbers() const;
  // A pattern of those bits for each form, between spaces.
  std::string cells_of(const Row& row) const;

 private:
  Units units_;
  unsigned usual_size_ = 0;
  std::vector<unsigned> positions_;
};

}  // namespace encfuzz
