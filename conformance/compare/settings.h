// An instruction is the same at every address but for its target, in every syntax, and whatever was
// decoded before it.
#pragma once

#include "conformance/compare/comparison.h"
#include "conformance/compare/texts.h"
#include "conformance/observe/setting_trials.h"

namespace encfuzz {

// `differs` says, by case, whether the oracle's usual decode is in doubt already.
void compare_settings(const Observations& seen, size_t oracle, std::span<const Dialect> dialects,
                      const std::vector<bool>& differs, Comparison& out);

// The oracle's texts of other syntaxes that are not the reference's, for that one's assembler.
std::vector<CrossQuestion> open_syntax_questions(const Observations& seen, size_t oracle,
                                                 TextComparer& texts);

void compare_syntaxes_with_reference(const Observations& seen, size_t oracle,
                                     std::span<const CrossQuestion> questions, TextComparer& texts,
                                     const std::vector<bool>& differs, Comparison& out);

}  // namespace encfuzz
