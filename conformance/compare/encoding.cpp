// reencode: decode, encode, decode gives the same instruction, and the table encodes it alike.
#include "conformance/compare/round_trips.h"

namespace encfuzz {
namespace {

class EncodedCase {
 public:
  EncodedCase(const Observations& seen, size_t oracle, size_t index, Comparison& out)
      : seen_(seen),
        out_(out),
        target_(seen.target),
        oracle_(oracle),
        facts_(seen.oracles[oracle]),
        index_(index),
        ours_(seen.ours[index]),
        trip_(seen.answers[oracle].encoded[index]) {}

  void compare_with_decode() {
    if (trip_.is_valid() && trip_.again == nullptr) return compare_with_table();
    if (!trip_.is_valid()) {
      add(Sort::unencodable);
    } else if (Alteration change = alteration_between(seen_, oracle_, index_, *trip_.again);
               change.what != Alteration::What::nothing) {
      const Sort sort = change.what == Alteration::What::refused  ? Sort::reencoded_refusal
                        : change.what == Alteration::What::opcode ? Sort::reencoded_opcode
                                                                  : Sort::reencoded_operand;
      add(sort, std::move(change));
    } else if (trip_.again->length != trip_.bytes.size) {
      set_data(add(Sort::reencoded_length), Datum::of(trip_.again->length),
               Datum::of(trip_.bytes.size));
    } else if (trip_.again->status == ENCFUZZ_SOFT_FAIL) {
      add(Sort::reencoded_unpredictable);
    } else if (facts_.has_opcodes() && ours_.valid() && !table_agrees() && !same_by_table()) {
      add(Sort::lost_bits);
    } else {
      compare_with_table();
    }
  }

  // For an oracle that does not decode: the table supplied the operands, and must recover them.
  void compare_with_operands() {
    if (!trip_.is_valid()) {
      add_against_operands(Sort::table_unencodable);
    } else if (!target_.holds(ours_, trip_.bytes)) {
      add_against_operands(Sort::table_reencoded);
    } else if (target_.decoder.decode(trip_.bytes).row != ours_.row) {
      add_against_operands(Sort::collision);
    }
  }

  // A program was given the table's operands, and the reference has read any bytes that are new.
  // It may choose another encoding of the same instruction.
  void compare_with_reference() {
    const size_t reference = seen_.oracles.reference;
    if (reference == kNone) return compare_with_operands();
    const Item& given = seen_.decoded(reference, index_);
    const Item* again = trip_.again;
    if (trip_.is_valid() &&
        (again == nullptr || (is_valid(*again) && again->length == trip_.bytes.size &&
                              std::string_view(given.text) == again->text)))
      return;
    Difference& difference =
        add_against_operands(trip_.is_valid() ? Sort::table_reencoded : Sort::table_unencodable);
    difference.allowance = Allowance::none;
    difference.expected.text = given.text;
    difference.message = trip_.message;
    difference.place = place_of_loss();
    if (!trip_.is_valid()) return;
    difference.counterpart = reference;
    if (is_decoded(*again)) difference.actual.text = again->text;
  }

 private:
  Place place_of_loss() const {
    const Instruction made = target_.decoder.decode(trip_.bytes);
    if (!trip_.is_valid()) return {};
    if (made.row != ours_.row) return {.type = "opcode"};
    const size_t at = std::ranges::mismatch(made.operands, ours_.operands, same_operand).in1 -
                      made.operands.begin();
    const Layout& layout = target_.table.layout_of(target_.table.form_of(ours_));
    if (at >= layout.fields.size()) return {.type = "length"};
    return {.type = field_type(target_.table, layout.fields[at]),
            .field = field_bits(target_.table, layout, layout.fields[at]),
            .operand = static_cast<int>(at)};
  }

  bool table_agrees() const {
    const Item& decoded = seen_.decoded(oracle_, index_);
    return ours_.valid() && facts_.has_opcodes() &&
           facts_.row_of_opcode[decoded.opcode] == ours_.row &&
           facts_.has_operands(decoded, ours_.operands);
  }

  bool same_by_table() const {
    const Instruction again = target_.decoder.decode(trip_.bytes);
    return again.row == ours_.row && again.length == trip_.bytes.size &&
           same_operands(again.operands, ours_.operands);
  }

  // The oracle's bytes are known to decode, by the oracle, to the case's instruction.
  void compare_with_table() {
    if (!table_agrees()) return;
    const Form& form = target_.table.form_of(ours_);
    const auto own = target_.encoder.encode(ours_.row, form, ours_.operands);
    const auto alike = [&](const Encoding& bytes) {
      return target_.alike(form, bytes, trip_.bytes);
    };
    if (!own || (!alike(*own) && !same_by_table())) {
      Difference& difference = add(Sort::table_encoding);
      if (own) difference.expected.bytes = *own;
      if (target_.table.rows[ours_.row].partial) difference.allowance = Allowance::partial_row;
    } else if (!alike(*own) || !alike(seen_.consumed(oracle_, index_))) {
      add(Sort::second_encoding).actual.bytes =
          trip_.bytes != seen_.consumed(oracle_, index_) ? trip_.bytes : *own;
    }
  }

  Difference& add(Sort sort, Alteration change = {}) {
    return add_round_trip(seen_, oracle_, index_, sort, trip_, std::move(change), out_);
  }

  Difference& add_against_operands(Sort sort) {
    Difference& difference = out_.add(index_, oracle_, sort);
    difference.expected = side_of(target_.table, ours_);
    difference.actual = side_of(target_.table, target_.decoder.decode(trip_.bytes));
    difference.actual.bytes = trip_.bytes;
    if (sort == Sort::table_reencoded && target_.table.rows[ours_.row].partial)
      difference.allowance = Allowance::partial_row;
    return difference;
  }

  const Observations& seen_;
  Comparison& out_;
  const Target& target_;
  size_t oracle_;
  const OracleFacts& facts_;
  size_t index_;
  const Instruction& ours_;
  const RoundTrip& trip_;
};

}  // namespace

void compare_encodings(const Observations& seen, size_t oracle, Comparison& out) {
  const std::vector<RoundTrip>& trips = seen.answers[oracle].encoded;
  for (size_t i = 0; i < trips.size(); ++i) {
    if (!is_settled(seen, i, trips[i])) continue;
    out.ran(i, oracle, Kind::reencode);
    if (seen.oracles[oracle].is_program()) {
      EncodedCase(seen, oracle, i, out).compare_with_reference();
    } else if (seen.oracles[oracle].can(ENCFUZZ_DECODE)) {
      EncodedCase(seen, oracle, i, out).compare_with_decode();
    } else {
      EncodedCase(seen, oracle, i, out).compare_with_operands();
    }
  }
}

}  // namespace encfuzz
