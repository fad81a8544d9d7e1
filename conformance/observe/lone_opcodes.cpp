#include "conformance/observe/lone_opcodes.h"

#include "tables/io/text.h"
#include "tables/operand_sets.h"

namespace encfuzz {
namespace {

constexpr unsigned kGuesses = 3;

}  // namespace

std::vector<std::vector<Case>> cases_for_opcodes(const Inquiry& owner,
                                                 std::span<const uint32_t> opcodes) {
  const Table& description = owner.facts().description;
  const unsigned max_length = owner.seen.target.max_length;
  std::vector<std::vector<Case>> cases(opcodes.size());
  std::vector<bool> died(opcodes.size());
  for (unsigned guess = 0; guess < kGuesses; ++guess) {
    for (const encfuzz_stage operation : {ENCFUZZ_ENCODE, ENCFUZZ_PRINT}) {
      Questions questions(owner.oracle, kProbeLane);
      for (size_t i = 0; i < opcodes.size(); ++i)
        // Each death costs a new worker.
        if (const Row& row = description.rows[opcodes[i]];
            row.signature != kNone && (!died[i] || cases[i].empty()) &&
            description.signatures[row.signature].operands.size() <= kMaxOperands)
          ask_about(questions.add(i), opcodes[i], declared_operands(description, row, guess));
      questions.ask(operation, [&](size_t i, const Item& item) {
        owner.oracle.claim_death(item);
        died[i] = died[i] || item.status == ENCFUZZ_CRASHED;
        if (!is_valid(item) || (operation == ENCFUZZ_PRINT && !has_text(item))) return;
        cases[i].push_back({.whole_row = false, .seeded = false});
        Input& input = cases[i].back().input;
        if (operation == ENCFUZZ_PRINT) input.text = printable(item.text, ENCFUZZ_MAX_TEXT);
        if (operation == ENCFUZZ_ENCODE)
          input.bytes =
              Encoding::of(bytes_of(item).word, std::max<unsigned>(item.size, max_length));
      });
    }
  }
  return cases;
}

}  // namespace encfuzz
