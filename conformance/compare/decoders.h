// validity, length and decode: an oracle and the reference read the same bytes alike.
#pragma once

#include "conformance/compare/comparison.h"
#include "conformance/compare/texts.h"
#include "conformance/observe/observer.h"

namespace encfuzz {

// Where tokens do not settle it, the reference's assembler is to read the oracle's text.
std::vector<CrossQuestion> open_questions(const Observations& seen, size_t oracle,
                                          TextComparer& texts);

// Once those are answered.
void compare_with_reference(const Observations& seen, size_t oracle,
                            std::span<const CrossQuestion> questions, TextComparer& texts,
                            Comparison& out);

}  // namespace encfuzz
