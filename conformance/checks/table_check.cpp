// validity, length and decode: the table and an oracle read the same bytes alike.
#include <fmt/ranges.h>

#include "conformance/checks/checks.h"
#include "tables/value_text.h"

namespace encfuzz {
namespace {

class TableCheck {
 public:
  TableCheck(Batch& batch, size_t party, size_t index)
      : batch_(batch),
        table_(batch.target.table),
        party_index_(party),
        party_(batch.party(party)),
        index_(index),
        item_(batch.decoded(party, index)),
        ours_(batch.ours[index]),
        their_row_(is_decoded(item_) && party_.has_opcodes() ? party_.row_of_opcode[item_.opcode]
                                                             : kNoRow) {}

  void run() {
    if (ours_.valid() && is_decoded(item_)) {
      compare_instructions();
      if (!is_valid(item_))
        report(Kind::validity, "has misgivings about an encoding that the table accepts",
               item_.status == ENCFUZZ_SOFT_FAIL ? Grade::unpredictable : Grade::medium);
    } else if (ours_.valid() && lacks_row()) {
      report(Kind::validity, "lacks an opcode that the table's origin has", Grade::skew);
    } else if (ours_.valid()) {
      report(Kind::validity, "refuses an encoding that the table accepts", Grade::medium);
    } else if (is_valid(item_) && their_row_ != kNoRow && states_encodings(their_row_)) {
      report(Kind::validity, "accepts an encoding that the table's row excludes", Grade::medium);
    } else if (is_valid(item_)) {
      report(Kind::validity, "accepts an instruction that the table does not describe",
             grade_of_undescribed());
    }
  }

 private:
  // A row without forms says nothing of them, unless an erratum took them away.
  bool states_encodings(RowId row) const {
    return !table_.rows[row].forms.empty() || !table_.rows[row].erratum.empty();
  }

  Grade grade_of_undescribed() const {
    const Target& target = batch_.target;
    if (!target.lists_omissions && !table_.complete) return Grade::table_gap;
    if (!party_.has_opcodes()) {
      const Encoding& bytes = batch_.cases[index_].input.bytes;
      const Form* form = target.nearest_form(bytes.word, kNoRow).second;
      const bool wrong_should_be =
          form != nullptr && ((*table_.unpack(bytes) ^ form->value) & form->should_be).any();
      return wrong_should_be ? Grade::unpredictable : Grade::medium;
    }
    if (their_row_ != kNoRow || target.omits(party_.description.rows[item_.opcode].name))
      return Grade::table_gap;
    return party_.name == table_.origin && !party_.is_origin ? Grade::skew : Grade::medium;
  }

  bool knows_row() const { return party_.opcode_of_row[ours_.row] != kNone; }
  bool lacks_row() const { return party_.name == table_.origin && !knows_row(); }

  void compare_instructions() {
    batch_.ran(index_, party_index_, Kind::length);
    if (ours_.length != item_.length) {
      report(Kind::length, "gives another length than the table", Grade::high);
      return;
    }
    // Rows are joined by name, so a table with names of its own can only vouch for the length.
    if (batch_.scope == Scope::lengths || !knows_row()) return;
    batch_.ran(index_, party_index_, Kind::decode);
    if (their_row_ == ours_.row && party_.has_operands(item_, ours_.operands)) return;
    const Operands theirs = party_.table_operands(item_);
    if (their_row_ != ours_.row) {
      report(Kind::decode, "gives another opcode than the table", Grade::high);
    } else if (theirs.size() != ours_.operands.size()) {
      report(Kind::decode, "gives another number of operands than the table", Grade::high);
    } else if (const Value* differing =
                   std::ranges::mismatch(theirs, ours_.operands, same_operand).in1;
               differing != theirs.end()) {
      report(Kind::decode, "gives another operand than the table", Grade::high,
             operand_type(batch_, party_index_, index_, differing - theirs.begin()));
    }
  }

  std::string their_view() const {
    if (!is_decoded(item_)) return "nothing";
    if (!party_.has_opcodes())
      return fmt::format("{} ({} bytes)", in_quotes(item_.text), item_.length);
    return fmt::format(
        "{} {} ({} bytes)", party_.description.rows[item_.opcode].name,
        fmt::join(format_operands(operands_of(item_), party_.description.registers), " "),
        item_.length);
  }

  std::string our_view() const {
    if (!ours_.valid()) return "nothing";
    return fmt::format("{} {} ({} bytes)", table_.rows[ours_.row].name,
                       fmt::join(format_operands(ours_.operands, table_.registers), " "),
                       ours_.length);
  }

  void report(Kind kind, std::string_view shape, Grade grade, std::string operand = "") {
    const auto is_partial = [&](RowId row) { return row != kNoRow && table_.rows[row].partial; };
    Mismatch mismatch{.kind = kind,
                      .grade = grade,
                      .party = party_index_,
                      .stage = "table",
                      .operand = std::move(operand),
                      .shape = std::string(shape),
                      .detail = fmt::format("{}; the table has {}", their_view(), our_view()),
                      .blame = Blame::party_and_table,
                      .evidence = "nothing singles out either"};
    if (const RowId row = ours_.valid() ? ours_.row : their_row_;
        row != kNoRow && !table_.rows[row].erratum.empty()) {
      mismatch.blame = Blame::party;
      mismatch.evidence = "an erratum corrects this row";
    } else if (party_.is_origin && (is_partial(ours_.row) || is_partial(their_row_))) {
      mismatch.grade = Grade::table_gap;
      mismatch.blame = Blame::table;
      mismatch.evidence = "the row is marked partial";
    } else if (party_.is_origin) {
      mismatch.evidence = "the table was lifted from this oracle, so one of the two has changed";
    }
    batch_.report(index_, std::move(mismatch));
  }

  Batch& batch_;
  const Table& table_;
  size_t party_index_;
  const Party& party_;
  size_t index_;
  const Item& item_;
  const Instruction& ours_;
  RowId their_row_;
};

}  // namespace

void check_against_table(Batch& batch, size_t party) {
  for (size_t i = 0; i < batch.cases.size(); ++i) {
    const Item& item = batch.decoded(party, i);
    if (batch.in_block(i) || (!is_decoded(item) && item.status != ENCFUZZ_REFUSED)) continue;
    batch.ran(i, party, Kind::validity);
    if (is_decoded(item) || batch.ours[i].valid()) TableCheck(batch, party, i).run();
  }
}

}  // namespace encfuzz
