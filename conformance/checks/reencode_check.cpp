// reencode: decode, encode, decode gives the same instruction, and the table encodes it alike.
#include "conformance/checks/checks.h"
#include "tables/hex.h"

namespace encfuzz {
namespace {

class Reencoding {
 public:
  Reencoding(Batch& batch, size_t party)
      : batch_(batch), party_index_(party), party_(batch.party(party)) {}

  void run() {
    Oracle& oracle = batch_.oracle(party_index_);
    Questions encodes(oracle, kEncodedLane);
    for (size_t i = 0; i < batch_.cases.size(); ++i)
      if (!batch_.in_block(i)) ask_to_encode(i, encodes);

    Questions decodes(oracle, kRedecodedLane);
    encodes.ask(ENCFUZZ_ENCODE, [&](size_t i, const Item& encoded) {
      if (encoded.status == ENCFUZZ_NOT_CHECKED) return;
      if (encoded.status == ENCFUZZ_CRASHED) {
        report_crash(batch_, party_index_, i, encoded);
      } else if (!is_valid(encoded)) {
        batch_.ran(i, party_index_, Kind::reencode);
        report(i, Grade::medium, "cannot encode an instruction that it decodes", {});
      } else if (bytes_of(encoded) != batch_.consumed(party_index_, i)) {
        ask_decode(decodes.add(i), bytes_of(encoded), ENCFUZZ_WANT_TEXT);
      } else {
        batch_.ran(i, party_index_, Kind::reencode);
        compare_with_table(i, bytes_of(encoded));
      }
    });
    decodes.ask(ENCFUZZ_DECODE, [&](size_t i, const Item& again) { judge(i, again); });
  }

 private:
  void ask_to_encode(size_t i, Questions& encodes) const {
    const Item& decoded = batch_.decoded(party_index_, i);
    if (!is_valid(decoded)) return;
    Item& item = encodes.add(i);
    ask_about(item, decoded.opcode, operands_of(decoded));
    set_bytes(item, batch_.cases[i].input.bytes);
  }

  bool table_agrees(size_t i) const {
    const Item& decoded = batch_.decoded(party_index_, i);
    const Instruction& ours = batch_.ours[i];
    return ours.valid() && party_.has_opcodes() &&
           party_.row_of_opcode[decoded.opcode] == ours.row &&
           party_.has_operands(decoded, ours.operands);
  }

  bool same_by_table(size_t i, const Encoding& bytes) const {
    const Instruction again = batch_.target.decoder.decode(bytes);
    return again.row == batch_.ours[i].row && again.length == bytes.size &&
           same_operands(again.operands, batch_.ours[i].operands);
  }

  void judge(size_t i, const Item& again) {
    if (!can_be_judged(batch_, i, again)) return;
    batch_.ran(i, party_index_, Kind::reencode);
    const Encoding bytes = bytes_of(again);
    if (const Difference difference = difference_between(batch_, party_index_, i, again);
        !difference.shape.empty()) {
      report(i, Grade::high, fmt::format("encodes what it decoded as {}", difference.shape), bytes,
             difference.operand, Blame::party, is_decoded(again) ? again.text : "");
    } else if (again.length != bytes.size) {
      report(i, Grade::high, "encodes more bytes than it then decodes", bytes);
    } else if (again.status == ENCFUZZ_SOFT_FAIL) {
      report(i, Grade::medium, "encodes what it decoded as bytes that it holds unpredictable",
             bytes);
    } else if (party_.has_opcodes() && batch_.ours[i].valid() && !table_agrees(i) &&
               !same_by_table(i, bytes)) {
      report(i, Grade::high, "loses bits of a field between decoding and encoding", bytes);
    } else {
      compare_with_table(i, bytes);
    }
  }

  // `theirs` is known to decode, by the party, to the case's instruction.
  void compare_with_table(size_t i, const Encoding& theirs) {
    if (!table_agrees(i)) return;
    const Target& target = batch_.target;
    const Instruction& ours = batch_.ours[i];
    const Form& form = target.table.form_of(ours);
    const auto own = target.encoder.encode(ours.row, form, ours.operands);
    const auto alike = [&](const Encoding& bytes) { return target.alike(form, bytes, theirs); };
    if (!own || (!alike(*own) && !same_by_table(i, theirs))) {
      report(i, target.table.rows[ours.row].partial ? Grade::table_gap : Grade::high,
             "encodes the same operands otherwise than the table", theirs, "",
             Blame::party_and_table);
    } else if (!alike(*own) || !alike(batch_.consumed(party_index_, i))) {
      report(i, Grade::second_encoding, "has two encodings for one instruction",
             alike(*own) ? theirs : *own);
    }
  }

  void report(size_t i, Grade grade, std::string shape, const Encoding& bytes,
              std::string operand = "", Blame blame = Blame::party, std::string_view text = "") {
    std::string detail = in_quotes(batch_.decoded(party_index_, i).text);
    if (bytes.size > 0) detail += " becomes " + to_hex(bytes);
    if (!text.empty()) detail += " " + in_quotes(text);
    batch_.report(i, {.kind = Kind::reencode,
                      .grade = grade,
                      .party = party_index_,
                      .stage = "encode",
                      .operand = std::move(operand),
                      .shape = std::move(shape),
                      .detail = std::move(detail),
                      .blame = blame,
                      .evidence = blame == Blame::party ? "its encoder and its decoder disagree"
                                                        : "nothing singles out either"});
  }

  Batch& batch_;
  size_t party_index_;
  const Party& party_;
};

}  // namespace

void check_reencoding(Batch& batch, size_t party) {
  // An oracle without opcodes encodes what it makes of the bytes that it is given.
  const Oracle& oracle = batch.oracle(party);
  if (oracle.can(ENCFUZZ_ENCODE) &&
      (batch.party(party).has_opcodes() || oracle.can(ENCFUZZ_DECODE)))
    Reencoding(batch, party).run();
}

}  // namespace encfuzz
