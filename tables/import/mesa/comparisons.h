// The vector comparisons, which Mesa does not list but numbers from their types and conditions.
#pragma once

#include <string>
#include <vector>

#include "tables/import/mesa/literal.h"
#include "tables/import/mesa/opcode.h"

namespace encfuzz::mesa {

struct ComparedType {
  std::string kind;  // `f`, `i` or `u`.
  int64_t bits = 0;
  int64_t first_opcode = 0;  // In the generation that is read.
  std::vector<std::string> conditions;
  uint32_t line = 0;
};

// The column of Mesa's types that has the generation's first opcodes.
std::string comparison_column(unsigned generation);
std::vector<Opcode> comparisons_of(const ComparedType& type, unsigned generation);
// Whether this is a loop of Mesa's that is known to give what comparisons_of does.
bool is_known_comparison_loop(Tokens loop);

}  // namespace encfuzz::mesa
