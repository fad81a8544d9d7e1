// The title of a difference, as a bug report would have it: who, which instruction, what is wrong,
// and what is right.
#pragma once

#include <string>

#include "conformance/report/phrases.h"
#include "conformance/triage/finding.h"
#include "conformance/triage/participants.h"

namespace encfuzz {

struct Sentence {
  std::string title;
  std::string expected;  // Where the right value is not known, the other side's.
  std::string actual;
};

// The instruction as someone prints it; empty if nobody does.
std::string instruction_text(const Finding& finding);

Sentence sentence_of(const Finding& finding, const Participants& participants);
Sentence sentence_of_row(const Difference& difference, const Participants& participants);
// For the kind `assemble`.
Sentence sentence_of_line(const Difference& difference, const Participants& participants);
Sentence sentence_of_execution(const Example& example, const Participants& participants);
// The states and outcomes that show an effect; empty for any other difference.
std::string proof_text(const Difference& difference);
// For the other sorts from `unmarked` on.
Sentence sentence_of_further_answer(const Difference& difference, const Participants& participants);

}  // namespace encfuzz
