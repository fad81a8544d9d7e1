// A form as the lifter learns it, before its types and layout have names in a table.
#pragma once

#include <vector>

#include "tables/constraints.h"
#include "tables/table.h"

namespace encfuzz {

struct DraftField {
  BitField bits;
  Type type;
};

struct DraftForm {
  uint8_t size = 0;
  bool literal_inside = false;
  uint8_t displacement_unit = 1;
  Word mask;
  Word value;
  Word should_be;
  std::vector<DraftField> fields;
  std::vector<Constraint> guards;
  Word exemplar;
  bool loose = false;  // It also accepts encodings of other rows, which no guard could tell apart.
};

}  // namespace encfuzz
