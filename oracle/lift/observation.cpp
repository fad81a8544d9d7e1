#include "oracle/lift/observation.h"

#include <cstring>

namespace encfuzz {

bool Prober::fits_a_row(const Word& word, const Item& item) const {
  if (description_ == nullptr) return true;
  const Row& row = description_->rows[item.opcode];
  if (row.has(Flag::pseudo) && row.name == kPacketOpcode) return false;
  // A decoder that looks for a wide literal in the wrong place gives the instruction's other
  // fields as a source. That is for `check` to report.
  constexpr int64_t small = 64;  // Such a number may equal those fields by chance.
  int64_t tail = 0;
  if (row.signature == kNone || row.size <= sizeof tail || row.size > kMaxBytes) return true;
  std::memcpy(&tail, word.bytes() + row.size - sizeof tail, sizeof tail);
  const std::vector<OperandInfo>& declared = description_->signatures[row.signature].operands;
  bool as_source = false;
  for (size_t i = 0; i < std::min<size_t>(declared.size(), item.operand_count); ++i) {
    if (operand_of(item, i).is_reg() || item.operands[i].value != tail) continue;
    if (declared[i].register_class == kNone) return true;
    as_source |= tail < -small || tail > small;
  }
  return !as_source;
}

}  // namespace encfuzz
