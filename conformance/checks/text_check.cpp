// reassemble, for cases that are text: an assembler refuses a number that it cannot encode.
#include "conformance/checks/checks.h"
#include "conformance/text/tokens.h"
#include "tables/hex.h"

namespace encfuzz {
namespace {

// Whether the texts differ in one integer and nothing else. An assembler may rightly answer with an
// alias or a shifted immediate, but then more than that changes.
bool changes_one_number(std::string_view given, std::string_view printed) {
  const std::vector<Token> before = tokenise(given);
  const std::vector<Token> after = tokenise(printed);
  if (before.size() != after.size()) return false;
  size_t changed = 0;
  for (size_t i = 0; i < before.size(); ++i) {
    if (same_token(before[i], after[i])) continue;
    if (before[i].type != Token::Type::integer || after[i].type != Token::Type::integer)
      return false;
    if (before[i].integer != after[i].integer &&
        !differ_in_sign_only(before[i].integer, after[i].integer))
      ++changed;
  }
  return changed == 1;
}

}  // namespace

void check_texts(Batch& batch, size_t party) {
  Oracle& oracle = batch.oracle(party);
  Questions lines(oracle, kEncodedLane);
  for (size_t i = 0; i < batch.cases.size(); ++i)
    if (const std::string& text = batch.cases[i].input.text; !text.empty())
      ask_assemble(lines.add(i), text);

  Questions decodes(oracle, kRedecodedLane);
  lines.ask(ENCFUZZ_ASSEMBLE, [&](size_t i, const Item& line) {
    if (is_answered(line)) batch.ran(i, party, Kind::reassemble);
    if (line.status == ENCFUZZ_CRASHED) report_crash(batch, party, i, line);
    if (is_valid(line) && line.size > 0)
      ask_decode(decodes.add(i), bytes_of(line), ENCFUZZ_WANT_TEXT);
  });
  decodes.ask(ENCFUZZ_DECODE, [&](size_t i, const Item& decoded) {
    const std::string& text = batch.cases[i].input.text;
    if (!is_decoded(decoded) || decoded.length != decoded.size ||
        !changes_one_number(text, decoded.text))
      return;
    Mismatch mismatch{.kind = Kind::reassemble,
                      .grade = Grade::high,
                      .party = party,
                      .stage = "operands",
                      .operand = "number",
                      .shape = "silently changes a number that it cannot encode",
                      .detail = fmt::format("{} becomes {} {}", in_quotes(text),
                                            to_hex(bytes_of(decoded)), in_quotes(decoded.text)),
                      .evidence = "its assembler and its disassembler disagree"};
    mismatch.input.bytes = bytes_of(decoded);
    if (const Party& own = batch.party(party); own.has_opcodes())
      mismatch.opcode = own.description.rows[decoded.opcode].name;
    batch.report(i, std::move(mismatch));
  });
}

}  // namespace encfuzz
