// reencode and reassemble, for an oracle that encodes but does not decode: the table supplies the
// operands, and its decoder must recover them from the oracle's bytes.
#include <fmt/ranges.h>

#include "conformance/checks/checks.h"
#include "tables/hex.h"
#include "tables/operand_sets.h"
#include "tables/value_text.h"

namespace encfuzz {
namespace {

class EncoderCheck {
 public:
  EncoderCheck(Batch& batch, size_t party)
      : batch_(batch), table_(batch.target.table), party_(party), oracle_(batch.oracle(party)) {}

  void run() {
    Questions encodes(oracle_, kEncodedLane);
    for (size_t i = 0; i < batch_.cases.size(); ++i) ask(i, batch_.ours[i], encodes);
    std::vector<Encoding> encoded(batch_.cases.size());
    Questions prints(oracle_, kRedecodedLane);
    encodes.ask(ENCFUZZ_ENCODE, [&](size_t i, const Item& item) {
      if (item.status == ENCFUZZ_NOT_CHECKED) return;
      batch_.ran(i, party_, Kind::crash);
      if (item.status == ENCFUZZ_CRASHED) return report_crash(batch_, party_, i, item);
      batch_.ran(i, party_, Kind::reencode);
      if (!is_valid(item))
        return report(i, Kind::reencode, Grade::medium, "cannot encode the table's operands", {});
      encoded[i] = bytes_of(item);
      judge(i, encoded[i]);
      if (batch_.cases[i].whole_row || (batch_.cases[i].assemble && oracle_.can(ENCFUZZ_ASSEMBLE)))
        ask(i, batch_.ours[i], prints);
    });
    reassemble(prints, encoded);
  }

 private:
  void ask(size_t i, const Instruction& instruction, Questions& questions) const {
    const Party& party = batch_.party(party_);
    if (!instruction.valid() || party.opcode_of_row[instruction.row] == kNone) return;
    if (const auto operands = party.own_operands(instruction.operands))
      ask_about(questions.add(i), party.opcode_of_row[instruction.row], *operands);
  }

  // Whether the bytes hold the case's operands, by its row, which another may hide.
  bool holds_case(size_t i, const Encoding& bytes) const {
    const Instruction again = batch_.target.decode_as(batch_.ours[i].row, bytes);
    return again.valid() && again.length == bytes.size &&
           are_encoded_alike(batch_.ours[i].operands, again.operands);
  }

  void judge(size_t i, const Encoding& bytes) {
    const Row& row = table_.rows[batch_.ours[i].row];
    if (!holds_case(i, bytes)) {
      report(i, Kind::reencode, row.partial ? Grade::table_gap : Grade::high,
             "encodes the table's operands as another instruction", bytes);
    } else if (batch_.target.decoder.decode(bytes).row != batch_.ours[i].row) {
      report(i, Kind::reencode, Grade::second_encoding,
             "has opcodes whose encodings collide, so that the bytes decode as another", bytes);
    }
  }

  // An encoder takes any number that fits a field, and no decoder vouches for it. So only text that
  // the assembler accepts can show a fault.
  void reassemble(Questions& prints, const std::vector<Encoding>& encoded) {
    Questions lines(oracle_, kEncodedLane);
    prints.ask(ENCFUZZ_PRINT, [&](size_t i, const Item& item) {
      if (item.status == ENCFUZZ_CRASHED) report_crash(batch_, party_, i, item);
      if (is_valid(item)) ask_assemble(lines.add(i), item.text);
    });
    Questions again(oracle_, kRedecodedLane);
    std::vector<Encoding> assembled(encoded.size());
    std::vector<std::string> texts(encoded.size());
    lines.ask(ENCFUZZ_ASSEMBLE, [&](size_t i, const Item& line) {
      if (line.status == ENCFUZZ_CRASHED) report_crash(batch_, party_, i, line);
      if (!is_valid(line)) return;
      batch_.ran(i, party_, Kind::reassemble);
      assembled[i] = bytes_of(line);
      texts[i] = line.text;
      if (assembled[i] != encoded[i] && !holds_case(i, assembled[i]))
        ask(i,
            batch_.target.decode_as(batch_.party(party_).row_of_opcode[line.opcode], assembled[i]),
            again);
    });
    again.ask(ENCFUZZ_PRINT, [&](size_t i, const Item& item) {
      if (item.status == ENCFUZZ_CRASHED) report_crash(batch_, party_, i, item);
      if (!is_valid(item)) return;
      const bool same = texts[i] == item.text;
      batch_.report(i, {.kind = Kind::reassemble,
                        .grade = same ? Grade::second_encoding : Grade::high,
                        .party = party_,
                        .stage = "assemble",
                        .shape = same ? "prints one text for several encodings"
                                      : "assembles its own text to another operand",
                        .detail = fmt::format("{}: becomes {} {}", in_quotes(texts[i]),
                                              to_hex(assembled[i]), in_quotes(item.text)),
                        .evidence = "its assembler and its printer disagree"});
    });
  }

  std::string text_of(const Instruction& instruction) const {
    if (!instruction.valid()) return "nothing";
    return fmt::format("{} {}", table_.rows[instruction.row].name,
                       fmt::join(format_operands(instruction.operands, table_.registers), " "));
  }

  void report(size_t i, Kind kind, Grade grade, std::string shape, const Encoding& bytes) {
    batch_.report(i, {.kind = kind,
                      .grade = grade,
                      .party = party_,
                      .stage = "encode",
                      .shape = std::move(shape),
                      .detail = fmt::format("{} becomes {}, which the table decodes as {}",
                                            text_of(batch_.ours[i]), to_hex(bytes),
                                            text_of(batch_.target.decoder.decode(bytes))),
                      .blame = Blame::party_and_table,
                      .evidence = "nothing singles out either"});
  }

  Batch& batch_;
  const Table& table_;
  size_t party_;
  Oracle& oracle_;
};

}  // namespace

void check_encoder(Batch& batch, size_t party) {
  const Oracle& oracle = batch.oracle(party);
  if (oracle.can(ENCFUZZ_ENCODE) && !oracle.can(ENCFUZZ_DECODE) && batch.party(party).has_opcodes())
    EncoderCheck(batch, party).run();
}

}  // namespace encfuzz
