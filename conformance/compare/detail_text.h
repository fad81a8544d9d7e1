// Sets an oracle's detail against its own text.
#pragma once

#include "conformance/compare/difference.h"
#include "conformance/compare/operand_text.h"
#include "oracle/item.h"

namespace encfuzz {

// One thing that the two say differently.
struct Discord {
  std::string_view part;     // `register`, `displacement`, `write-back`.
  std::string_view context;  // Where it is in the text, or what else tells causes apart.
  Relation relation = Relation::other;
  Datum in_text;
  Datum in_detail;
  const Piece* special = nullptr;  // No discord: a register that the detail has only as a code.
};

void compare_detail_with_text(const OperandReader& reader, const OperandText& text, Facts facts,
                              std::vector<Discord>& found);

}  // namespace encfuzz
