// validity, length and decode: the table and an oracle read the same bytes alike.
#include <algorithm>

#include "conformance/compare/comparison.h"

namespace encfuzz {
namespace {

class TableCase {
 public:
  TableCase(const Observations& seen, size_t oracle, size_t index, Comparison& out)
      : seen_(seen),
        out_(out),
        table_(seen.target.table),
        oracle_(oracle),
        facts_(seen.oracles[oracle]),
        index_(index),
        item_(seen.decoded(oracle, index)),
        ours_(seen.ours[index]),
        their_row_(is_decoded(item_) && facts_.has_opcodes() ? facts_.row_of_opcode[item_.opcode]
                                                             : kNoRow) {}

  void run() {
    if (ours_.valid() && is_decoded(item_)) {
      // A soft failure says only that the encoding is unpredictable.
      compare_instructions();
      if (!is_valid(item_))
        add(item_.status == ENCFUZZ_SOFT_FAIL ? Sort::misgivings : Sort::marked_invalid);
    } else if (ours_.valid()) {
      Difference& difference = add(Sort::table_refusal);
      difference.relation = Relation::missing;
      difference.every_encoding = seen_.answers[oracle_].refuses_row[ours_.row].value_or(false);
      // A row is partial in some of its encodings, never in all.
      if (difference.every_encoding) difference.allowance = Allowance::none;
      if (facts_.product == table_.origin && !knows_row())
        difference.allowance = Allowance::missing_opcode;
    } else if (is_valid(item_)) {
      const bool described = their_row_ != kNoRow && states_encodings(their_row_);
      Difference& difference =
          add(described ? Sort::excluded_accepted : Sort::undescribed_accepted);
      difference.relation = Relation::extra;
      if (!described) difference.allowance = allowance_for_undescribed();
    }
  }

 private:
  // A row without forms says nothing of them, unless an erratum took them away.
  bool states_encodings(RowId row) const {
    return !table_.rows[row].forms.empty() || !table_.rows[row].erratum.empty();
  }

  bool knows_row() const {
    return facts_.has_opcodes() && facts_.opcode_of_row[ours_.row] != kNone;
  }

  Allowance allowance_for_undescribed() const {
    const Target& target = seen_.target;
    if (!target.lists_omissions && !table_.complete) return Allowance::undescribed;
    if (!facts_.has_opcodes()) {
      const Encoding& bytes = seen_.cases[index_].input.bytes;
      const Form* form = target.nearest_form(bytes.word, kNoRow).second;
      return form != nullptr && ((*table_.unpack(bytes) ^ form->value) & form->should_be).any()
                 ? Allowance::unpredictable
                 : Allowance::none;
    }
    if (their_row_ != kNoRow || target.omits(facts_.row_of(item_).name))
      return Allowance::undescribed;
    return facts_.product == table_.origin && !facts_.is_origin ? Allowance::unknown_opcode
                                                                : Allowance::none;
  }

  void compare_instructions() {
    out_.ran(index_, oracle_, Kind::length);
    if (ours_.length != item_.length)
      return set_data(add(Sort::table_length), Datum::of(ours_.length), Datum::of(item_.length));
    // Rows are joined by name, so a table with names of its own can only vouch for the length.
    if (seen_.scope == Scope::lengths || !knows_row()) return;
    out_.ran(index_, oracle_, Kind::decode);
    if (their_row_ == ours_.row && facts_.has_operands(item_, ours_.operands)) return;
    const Operands theirs = facts_.table_operands(item_);
    if (their_row_ != ours_.row) {
      Difference& difference = add(Sort::table_opcode);
      set_data(difference, Datum::of(difference.expected.opcode),
               Datum::of(difference.actual.opcode));
    } else if (theirs.size() != ours_.operands.size()) {
      Difference& difference = add(Sort::table_operand_count);
      set_data(difference, Datum::of(std::ssize(ours_.operands)), Datum::of(std::ssize(theirs)));
      difference.relation =
          theirs.size() < ours_.operands.size() ? Relation::missing : Relation::extra;
    } else {
      add_operand(theirs);
    }
  }

  void add_operand(const Operands& theirs) {
    const size_t at =
        std::ranges::mismatch(theirs, ours_.operands, same_operand).in1 - theirs.begin();
    Difference& difference = add(Sort::table_operand);
    difference.place = operand_place(seen_, oracle_, item_, at);
    if (const Layout& layout = table_.layout_of(table_.form_of(ours_)); at < layout.fields.size())
      difference.place.field = field_bits(table_, layout, layout.fields[at]);
    set_data(difference, Datum::of(ours_.operands[at], table_.registers),
             Datum::of(operand_of(item_, at), facts_.description.registers));
    if (std::ranges::is_permutation(theirs, ours_.operands, same_operand))
      difference.relation = Relation::swapped;
  }

  Difference& add(Sort sort) {
    Difference& difference = out_.add(index_, oracle_, sort);
    difference.expected = side_of(table_, ours_);
    difference.actual = side_with_operands(facts_, item_);
    const auto is_partial = [&](RowId row) { return row != kNoRow && table_.rows[row].partial; };
    if (facts_.is_origin && (is_partial(ours_.row) || is_partial(their_row_)))
      difference.allowance = Allowance::partial_row;
    return difference;
  }

  const Observations& seen_;
  Comparison& out_;
  const Table& table_;
  size_t oracle_;
  const OracleFacts& facts_;
  size_t index_;
  const Item& item_;
  const Instruction& ours_;
  RowId their_row_;
};

}  // namespace

void compare_with_table(const Observations& seen, size_t oracle, Comparison& out) {
  for (size_t i = 0; i < seen.cases.size(); ++i) {
    const Item& item = seen.decoded(oracle, i);
    if (seen.in_block(i) || !is_answered(item)) continue;
    out.ran(i, oracle, Kind::validity);
    if (is_decoded(item) || seen.ours[i].valid()) TableCase(seen, oracle, i, out).run();
  }
}

}  // namespace encfuzz
