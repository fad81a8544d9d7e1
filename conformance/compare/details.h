// detail: an oracle's structured operands agree with its text, its bytes and its accesses.
#pragma once

#include "conformance/compare/comparison.h"
#include "conformance/compare/detail_text.h"

namespace encfuzz {

class DetailComparer {
 public:
  DetailComparer(std::span<const Dialect> dialects, const OracleFacts& oracle)
      : reader_(dialects, oracle, oracle.description.registers) {}

  // `differs` says, by case, whether the oracle's decode is in doubt already.
  void compare(const Observations& seen, size_t oracle, const std::vector<bool>& differs,
               Comparison& out);

 private:
  struct Answer;

  // Gives the number of registers in the text.
  size_t compare_answer(const Answer& answer);

  OperandReader reader_;
  std::vector<Discord> discords_;
};

// effects: two oracles that know single flags agree on them. `differs` is by oracle and case.
void compare_flags(const Observations& seen, std::span<const std::vector<bool>> differs,
                   Comparison& out);

}  // namespace encfuzz
