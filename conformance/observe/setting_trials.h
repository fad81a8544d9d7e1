// Decodes some of a batch's cases again: at other addresses, in other syntaxes, and after another
// instruction.
#pragma once

#include "conformance/observe/questions.h"

namespace encfuzz {

// Which trials a case gets depends only on the case and the table.
std::vector<SettingTrial> plan_trials(const Observations& seen);

// An oracle that assembles also gets its own text of each syntax.
void ask_trials(const Inquiry& inquiry);

// A text of a trial's syntax, or of a case's.
struct CrossQuestion {
  size_t index;  // Of the trial, or of the case.
  std::string text;
};

// Has `assembler` assemble the texts that another oracle printed in its trials.
void assemble_trials(const Inquiry& assembler, std::span<const CrossQuestion> questions,
                     std::span<SettingAnswer> answers);

}  // namespace encfuzz
