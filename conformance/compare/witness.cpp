// validity, length and decode: an oracle reads bytes as a specification does.

#include <algorithm>

#include "conformance/compare/comparison.h"
#include "conformance/observe/reading.h"
#include "tables/format/table_writer.h"

namespace encfuzz {
namespace {

using Naming = Specification::Naming;

// Whether the target's table fails to tell the two apart as instructions.
bool decodes_alike(const Target& target, const Word& first, const Word& second) {
  const Instruction a = target.decoder.decode({kMaxBytes, first});
  const Instruction b = target.decoder.decode({kMaxBytes, second});
  return !a.valid() || !b.valid() || (a.row == b.row && same_operands(a.operands, b.operands));
}

// One oracle, one witness and one case.
class WitnessedCase {
 public:
  WitnessedCase(const Observations& seen, size_t witness, size_t oracle, size_t index)
      : seen_(seen),
        specification_(*seen.witnesses[witness]),
        witness_(witness),
        oracle_(oracle),
        index_(index),
        word_(seen.cases[index].input.bytes.word),
        ours_(seen.ours[index]),
        specified_(seen.witnessed[witness].decoded[index]) {}

  bool contradicts_table() const {
    if (!specified_.valid()) return ours_.valid() && is_outside();
    return specification_.exact && ours_.length != specified_.length;
  }

  bool contradicts_oracle() const {
    const Reading reading = reading_of(seen_, oracle_, index_);
    if (!specified_.valid()) return is_valid(reading.item) && is_outside();
    if (reading.item.status == ENCFUZZ_REFUSED)
      return specification_.exact || !standing(specified_.row).has_row();
    if (!is_valid(reading.item) || fits_some_row(reading)) return false;
    // A source without conditions may not know of a longer form, nor any of every alias.
    return reading.naming(specification_, specified_.row) == Naming::other
               ? specification_.is_instruction(reading.mnemonic())
               : specification_.exact || reading.item.length < specified_.length;
  }

  void compare(Comparison& out) {
    out_ = &out;
    const Reading reading = reading_of(seen_, oracle_, index_);
    const Item& item = reading.item;
    if (is_answered(item) && (specified_.valid() || specification_.complete))
      out.ran(index_, oracle_, Kind::validity);
    if (!specified_.valid()) {
      if (is_valid(item) && is_outside() && !add_foreign()) add_case(Sort::witness_acceptance);
      return;
    }
    // A soft failure says that the encoding is unpredictable, and leaves it the same instruction.
    if (is_valid(item) || item.status == ENCFUZZ_SOFT_FAIL) compare_decode(reading);
    if (item.status == ENCFUZZ_REFUSED) compare_refusal();
    if (!seen_.cases[index_].whole_row) return;
    // Beside the other checks, a source speaks only of the row that is in question.
    if (seen_.only_witnesses) {
      for (const RowId row : specification_.rows_with(word_)) compare_row(row);
    } else if (item.status != ENCFUZZ_CRASHED) {
      compare_row(specified_.row);
    }
  }

 private:
  const Standing& standing(RowId row) const {
    return seen_.witnessed[witness_].standings[oracle_].at(row);
  }

  bool is_outside() const {
    return specification_.complete && specification_.rows_with(word_).empty();
  }

  bool fits_some_row(const Reading& reading) const {
    return std::ranges::any_of(specification_.rows_with(word_), [&](RowId row) {
      return reading.naming(specification_, row) != Naming::other &&
             (specification_.length_in(row, word_) == 0 ||
              has_length(specification_, row, seen_.target, word_, reading.item.length));
    });
  }

  // If the target's table has the word in an extension that the source is too old for.
  bool add_foreign() {
    const std::string_view feature =
        ours_.valid() ? specification_.foreign_feature(seen_.target.table.rows[ours_.row]) : "";
    if (!feature.empty())
      add_case(Sort::witness_acceptance, Allowance::unknown_opcode).place.type = feature;
    return !feature.empty();
  }

  void compare_refusal() {
    const Table& table = seen_.target.table;
    // The target's table fills in the conditions, but is no evidence against its own origin.
    const bool valid = specification_.exact || (ours_.valid() && !table.rows[ours_.row].partial &&
                                                seen_.oracles[oracle_].product != table.origin);
    if ((valid || seen_.only_witnesses) && standing(specified_.row).has_row() &&
        standing(specified_.row).missing_feature->empty())
      add_case(Sort::witness_refusal, valid ? Allowance::none : Allowance::undescribed);
  }

  // A back end's C++ may turn an encoding into another opcode, of which TableGen shows nothing.
  bool is_redirected(const Reading& reading) const {
    if (!specification_.names_opcodes || !ours_.valid()) return false;
    const RowId row = specification_.table.row_index.find(seen_.target.table.rows[ours_.row].name);
    return row != kNoRow && reading.naming(specification_, row) != Naming::other;
  }

  void compare_operands(const Reading& reading) {
    const Table& table = specification_.table;
    const Field* field = missing_operand(table, specified_, reading);
    if (field == nullptr) return;
    const size_t at = field - table.layout_of(table.form_of(specified_)).fields.data();
    Difference& difference = add_case(Sort::witness_operand);
    difference.place.type = field->name;
    difference.relation = Relation::missing;
    difference.expected.datum = Datum::of(specified_.operands[at], table.registers);
    difference.expected.operands = side_of(table, specified_).operands;
  }

  void compare_decode(const Reading& reading) {
    const RowId row = specified_.row;
    const unsigned length = reading.item.length;
    const Naming naming = reading.naming(specification_, row);
    if (naming != Naming::other && has_length(specification_, row, seen_.target, word_, length)) {
      if (specification_.exact && reading.oracle.has_opcodes() && naming == Naming::own)
        compare_operands(reading);
      return;
    }
    // A row that the oracle never gets right is reported as a whole.
    if (fits_some_row(reading) || !standing(row).has_row() || add_foreign()) return;
    if (naming != Naming::other) {
      if (specification_.exact || length < specified_.length || ours_.length == specified_.length) {
        add_case(Sort::witness_length);
      } else if (seen_.only_witnesses) {
        add_case(Sort::witness_length, Allowance::undescribed);
      }
    } else if (is_redirected(reading)) {
      add_case(Sort::witness_mnemonic, Allowance::undescribed);
    } else if (reading.oracle.has_opcodes() || specification_.is_instruction(reading.mnemonic())) {
      add_case(Sort::witness_mnemonic);
    } else {
      add_case(Sort::witness_mnemonic, Allowance::alias);
    }
  }

  void compare_row(RowId row) {
    using Outcome = Standing::Outcome;
    const Standing& whole = standing(row);
    const auto add_row = [&](Sort sort, Allowance allowance = Allowance::none) -> Difference& {
      return add(sort, allowance, row, whole.word,
                 {.length = static_cast<uint8_t>(whole.length), .text = whole.text});
    };
    if (whole.outcome == Outcome::unanswered) return;
    if (whole.outcome == Outcome::other_length) {
      add_row(Sort::witness_length);
    } else if (!whole.missing_feature->empty() && whole.outcome != Outcome::other_mnemonic) {
      add_row(Sort::witness_refusal, Allowance::missing_opcode).place.type = *whole.missing_feature;
    } else if (whole.has_row()) {
      for (const IdleField& field : *whole.idle_fields)
        if (field.ignored.any()) add_ignored(row, field);
      if (!whole.misplaced_fields.empty()) add_misplaced(row, whole.misplaced_fields[0]);
    } else if (whole.is_of_another_mode) {
      add_row(Sort::witness_refusal, Allowance::other_mode);
    } else if (whole.outcome == Outcome::refused) {
      add_row(Sort::witness_refusal).every_encoding = true;
    } else {
      const bool alike =
          whole.outcome == Outcome::other_row && specification_.may_read_as(row, whole.other_row);
      add_row(Sort::witness_mnemonic, alike ? Allowance::alias : Allowance::none);
    }
  }

  void add_ignored(RowId row, const IdleField& field) {
    const unsigned size = specification_.length_in(row, field.example);
    Difference& difference = add(Sort::ignored_field, Allowance::none, row, field.example,
                                 {.length = static_cast<uint8_t>(size)});
    difference.place.type = field.name;
    difference.relation = field.whole ? Relation::missing : Relation::truncated;
    difference.expected.datum = Datum::of(
        format_bits(BitField(field.ignored.positions()), specification_.table.units, size));
    if (std::ranges::all_of(field.ignored.positions(), [&](uint8_t bit) {
          return decodes_alike(seen_.target, field.example, field.example.flipped(bit));
        }))
      difference.place.name = "table";  // It ignores them too.
  }

  void add_misplaced(RowId row, const MisplacedField& field) {
    const auto size = static_cast<uint8_t>(specification_.length_in(row, field.example));
    Difference& difference = add(Sort::misplaced_field, Allowance::none, row, field.example,
                                 {.length = size, .text = field.text});
    difference.place.type = field.name;
    difference.expected.datum =
        Datum::of(format_bits(field.bits, specification_.table.units, size));
    difference.actual.datum = Datum::of(field.instead);
    difference.relation = Relation::swapped;
  }

  Difference& add_case(Sort sort, Allowance allowance = Allowance::none) {
    return add(sort, allowance, specified_.row, word_, side_of(seen_.decoded(oracle_, index_)));
  }

  Difference& add(Sort sort, Allowance allowance, RowId row, const Word& word, Side actual) {
    Difference& difference = out_->add(index_, oracle_, sort);
    difference.counterpart = witness_;
    difference.allowance = allowance;
    difference.actual = std::move(actual);
    if (row != kNoRow) {
      difference.opcode = specification_.table.rows[row].name;
      difference.expected = {.length = static_cast<uint8_t>(specification_.length_in(row, word)),
                             .text = std::string(specification_.mnemonic_of(row)),
                             .opcode = difference.opcode};
    }
    if (sort == Sort::witness_length)
      set_data(difference, Datum::of(difference.expected.length),
               Datum::of(difference.actual.length));
    if (sort == Sort::witness_mnemonic && allowance == Allowance::none)
      difference.place.type = difference.expected.text;
    const Instruction ours = seen_.target.decoder.decode({kMaxBytes, word});
    difference.row = ours.row;
    difference.input.bytes = Encoding::of(
        word, std::max({difference.expected.length, difference.actual.length, ours.length}));
    return difference;
  }

  const Observations& seen_;
  const Specification& specification_;
  size_t witness_;
  size_t oracle_;
  size_t index_;
  const Word& word_;
  const Instruction& ours_;
  const Instruction& specified_;
  Comparison* out_ = nullptr;
};

}  // namespace

bool witness_contradicts(const Observations& seen, size_t witness, size_t oracle, size_t index) {
  if (!seen.cases[index].input.is_plain_bytes()) return false;
  const WitnessedCase each(seen, witness, oracle, index);
  return oracle == kNone ? each.contradicts_table() : each.contradicts_oracle();
}

void compare_with_witness(const Observations& seen, size_t witness, Comparison& out) {
  const size_t oracles = seen.oracles.size();
  std::vector<bool> shown(seen.cases.size() * oracles);
  for (const Difference& difference : out.differences) {
    if (!is_between_decodes(difference.sort)) continue;
    const size_t index = *difference.index;
    shown[(index * oracles) + difference.oracle] = true;
    if (difference.against() == Against::oracle &&
        witness_contradicts(seen, witness, difference.counterpart, index) &&
        !witness_contradicts(seen, witness, difference.oracle, index))
      shown[(index * oracles) + difference.counterpart] = true;
  }
  for (size_t i = 0; i < seen.cases.size(); ++i)
    for (size_t oracle = 0; oracle < oracles && seen.cases[i].input.is_plain_bytes(); ++oracle)
      if (seen.decoded(oracle, i).status != ENCFUZZ_NOT_CHECKED && !shown[(i * oracles) + oracle])
        WitnessedCase(seen, witness, oracle, i).compare(out);
}

}  // namespace encfuzz
