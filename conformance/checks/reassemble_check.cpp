// reassemble: what an oracle prints, it assembles to the same instruction.
#include <algorithm>

#include "conformance/checks/checks.h"
#include "conformance/text/tokens.h"
#include "tables/hex.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

// The sort of operand that the assembler's message points at, if the message is only about "an
// operand". Any other message says enough by itself.
std::string refused_operand(const Item& item) {
  const std::string_view text = item.text;
  if (!std::string_view(item.message).contains("operand") || item.column == 0 ||
      item.column > text.size())
    return "";
  if (item.column == 1 || text[item.column - 2] == '\n' || text[item.column - 1] == '.')
    return "mnemonic";
  // Brackets and modifiers wrap the operand that is meant.
  const std::vector<Token> tokens = tokenise(text.substr(item.column - 1));
  for (size_t i = 0; i < tokens.size(); ++i)
    if (tokens[i].type != Token::Type::mark &&
        (i + 1 == tokens.size() || tokens[i + 1].text != "("))
      return tokens[i].is_number() ? "number" : "name";
  return "";
}

std::string refusal_of(const Item& item) {
  const std::string_view text = item.text;
  if (item.column <= 1 || item.column > text.size()) return printable(item.message);
  const std::string_view rest = text.substr(item.column - 1);
  return fmt::format("{}, at {}", printable(item.message),
                     in_quotes(rest.substr(0, rest.find_first_of(", "))));
}

class Reassembly {
 public:
  Reassembly(Batch& batch, size_t party) : batch_(batch), party_(party) {}

  void run() {
    Oracle& oracle = batch_.oracle(party_);
    Questions lines(oracle, kEncodedLane);
    for (size_t i = 0; i < batch_.cases.size(); ++i)
      if (const Item& item = batch_.decoded(party_, i);
          is_valid(item) && batch_.cases[i].assemble && has_text(item))
        ask_assemble(lines.add(i), batch_.in_block(i) ? statement_of(batch_, party_, i, item.text)
                                                      : std::string_view(item.text));

    Questions decodes(oracle, kRedecodedLane);
    lines.ask(ENCFUZZ_ASSEMBLE, [&](size_t i, const Item& line) {
      if (line.status == ENCFUZZ_NOT_CHECKED) return;
      if (line.status == ENCFUZZ_CRASHED) {
        report_crash(batch_, party_, i, line);
      } else if (!is_valid(line)) {
        report(i, Grade::low, refused_operand(line),
               "refuses its own text: " + printable(without_numbers(line.message)),
               refusal_of(line));
      } else {
        if (party_ == batch_.panel.reference) batch_.controls[i] = bytes_of(line);
        const unsigned lead = batch_.cases[i].input.lead;
        if (bytes_of(line) != batch_.consumed(party_, i) && line.size > lead) {
          ask_decode(decodes.add(i), bytes_of(line), ENCFUZZ_WANT_TEXT, lead);
        } else {
          batch_.ran(i, party_, Kind::reassemble);
        }
      }
    });
    decodes.ask(ENCFUZZ_DECODE, [&](size_t i, const Item& again) { judge(i, again); });
  }

 private:
  void judge(size_t i, const Item& again) {
    if (!can_be_judged(batch_, i, again)) return;
    batch_.ran(i, party_, Kind::reassemble);
    const Item& decoded = batch_.decoded(party_, i);
    const Difference difference = difference_between(batch_, party_, i, again);
    if (difference.shape.empty()) return;
    const std::string outcome = fmt::format("becomes {} {}", to_hex(bytes_of(again)),
                                            is_decoded(again) ? in_quotes(again.text) : "");
    if (!is_decoded(again) || std::string_view(decoded.text) != again.text) {
      report(i, Grade::high, difference.operand,
             fmt::format("assembles its own text to {}", difference.shape), outcome);
    } else if (decoded.opcode != again.opcode) {
      report(i, Grade::second_encoding, "", "has two opcodes for one text", outcome);
    } else {
      report(i, Grade::medium, difference.operand,
             "prints the same text for different values of an operand", outcome);
    }
  }

  void report(size_t i, Grade grade, std::string operand, std::string shape,
              std::string_view outcome) {
    batch_.ran(i, party_, Kind::reassemble);
    batch_.report(
        i, {.kind = Kind::reassemble,
            .grade = grade,
            .party = party_,
            .stage = "assemble",
            .operand = std::move(operand),
            .shape = std::move(shape),
            .detail = fmt::format("{}: {}", in_quotes(batch_.decoded(party_, i).text), outcome),
            .evidence = "its assembler and its disassembler disagree"});
  }

  Batch& batch_;
  size_t party_;
};

}  // namespace

std::string statement_of(Batch& batch, size_t party, size_t index, std::string_view text) {
  const Input& input = batch.cases[index].input;
  if (input.lead == 0) return std::string(text);
  const auto items = batch.oracle(party).lane(kProbeLane).first(1);
  ask_decode(items[0], Encoding::of(input.bytes.word, input.lead), ENCFUZZ_WANT_TEXT);
  batch.oracle(party).run(ENCFUZZ_DECODE, items);
  return fmt::format("{}\n{}", items[0].text, text);
}

void check_reassembly(Batch& batch, size_t party) {
  if (batch.oracle(party).can(ENCFUZZ_ASSEMBLE)) Reassembly(batch, party).run();
}

}  // namespace encfuzz
