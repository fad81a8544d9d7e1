// Shows a finding of an `exec:` program by piping its one question into it.
#include "conformance/report/demonstration.h"
#include "oracle/exec/protocol.h"
#include "tables/hex.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// Whether the answer is the one that the finding is about.
using Likeness = std::function<bool(const Item&)>;

Step asking(const OracleFacts& oracle, encfuzz_stage operation, const Item& question,
            Likeness is_like, const Difference* difference) {
  Step step{.tool = Step::Tool::exec};
  step.text = question_line(operation, question, oracle.description);
  const bool died = difference != nullptr && difference->sort == Sort::death;
  const bool broken = died && static_cast<Manner>(difference->manner) == Manner::broken_answer;
  if (died && !broken) step.sign = Step::Sign::death;
  step.shows = [=, &oracle, is_like = std::move(is_like)](const Transcript& ran) {
    // Its standard error is among the lines.
    const std::vector<std::string_view> lines = split(ran.output, "\n");
    std::vector<Item> answers;
    for (const std::string_view line : lines)
      if (Item answer = question;
          read_answer(line, operation, oracle.description, oracle.abilities, answer))
        answers.push_back(answer);
    if (broken)
      return lines.size() != 2 || answers.empty() || answers[0].length > question.size ||
             (operation == ENCFUZZ_DECODE && is_decoded(answers[0]) && answers[0].length == 0);
    return died ? answers.empty() : answers.size() == 1 && is_like(answers[0]);
  };
  return step;
}

Likeness making(const Encoding& bytes) {
  return [bytes](const Item& answer) {
    return bytes.size == 0 ? answer.status == ENCFUZZ_REFUSED
                           : is_valid(answer) && bytes_of(answer) == bytes;
  };
}

}  // namespace

std::vector<Demonstration> program_demonstrations(const Setup& setup, size_t oracle,
                                                  const Input& input, const View& view,
                                                  const Difference* difference) {
  const OracleFacts& facts = setup.oracles[oracle];
  encfuzz_stage operation = input.text.empty() ? ENCFUZZ_DECODE : ENCFUZZ_ASSEMBLE;
  if (difference != nullptr && input.text.empty())
    operation = difference->sort == Sort::death ? static_cast<encfuzz_stage>(difference->stage)
                                                : difference->facts().operation;
  Item question{};
  Likeness is_like;
  if (!input.text.empty()) {
    ask_assemble(question, input.text);
    is_like = [view](const Item& answer) {
      return is_valid(answer) ? to_hex(bytes_of(answer)) == view.bytes
                              : kStatusNames[answer.status] == view.status;
    };
  } else if (operation == ENCFUZZ_ASSEMBLE && difference != nullptr) {
    ask_assemble(question, view.text);
    is_like = making(difference->actual.bytes);
  } else if (operation == ENCFUZZ_ENCODE && difference != nullptr) {
    const Instruction ours = setup.target->decoder.decode(input.bytes);
    if (!ours.valid()) return {};
    ask_about(question, ours.row, ours.operands);
    is_like = making(difference->actual.bytes);
  } else {
    operation = ENCFUZZ_DECODE;
    ask_decode(question, input.bytes, ENCFUZZ_WANT_TEXT, input.lead);
    question.address = input.setting.address;
    is_like = [view](const Item& answer) {
      return kStatusNames[answer.status] == view.status && answer.length == view.length &&
             printable(answer.text, ENCFUZZ_MAX_TEXT) == view.text;
    };
  }
  const Step step = asking(facts, operation, question, std::move(is_like), difference);
  if (step.text.empty() || !facts.can(operation)) return {};
  return {{step}};
}

}  // namespace encfuzz
