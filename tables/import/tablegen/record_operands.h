// An Instruction record's operands, flattened as its descriptor has them.
#pragma once

#include <string>
#include <vector>

#include "tables/import/tablegen/records.h"
#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz::tablegen {

struct RecordOperand {
  OperandInfo info;               // Without its class.
  const Record* whole = nullptr;  // Its type, or that of the compound operand that it is part of.
  const Record* register_class = nullptr;
  // What constraints and encodings call it: `addr` for each part of a compound operand, `addr.base`
  // for one, and a part's own name if the instruction gives it one.
  std::vector<std::string> names;
  // Its bits are a register's HWEncoding, with no encoder method or constant in between.
  bool plain_register = false;
};

struct RecordOperands {
  std::vector<RecordOperand> list;
  unsigned defs = 0;
  bool variadic = false;

  // The first that has the name, or kNone.
  uint32_t find(std::string_view name) const;
};

Result<RecordOperands> read_operands(const Record& instruction, const Records& records);

}  // namespace encfuzz::tablegen
