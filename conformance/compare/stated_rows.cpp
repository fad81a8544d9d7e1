// A specification's rows against an oracle's or the table's, with no decoder between them: by
// descriptor, and where nothing decodes, also by encoding and mnemonic.
#include <algorithm>

#include "conformance/compare/comparison.h"
#include "conformance/compare/siblings.h"
#include "conformance/compare/usages.h"
#include "conformance/observe/reading.h"
#include "tables/format/table_writer.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// Whether a run of the bits begins inside the field and goes on past its end.
bool straddles(const Word& bits, const Word& field) {
  const Word outside = bits & ~field;
  return (field & ~bits).any() && std::ranges::any_of((bits & field).positions(), [&](uint8_t bit) {
           return (bit > 0 && outside.bit(bit - 1)) ||
                  (bit + 1U < kMaxBytes * 8 && outside.bit(bit + 1));
         });
}

// One row of an oracle or of a user's table, and one of its encodings.
class StatedRow {
 public:
  struct Subject {
    size_t oracle;
    const Table& table;
    const Row& row;
    bool is_table;
  };

  StatedRow(const Observations& seen, size_t witness, size_t index, const Subject& subject,
            const Encoding& bytes, Comparison& out)
      : seen_(seen),
        specification_(*seen.witnesses[witness]),
        witness_(witness),
        index_(index),
        subject_(subject),
        word_(bytes.word),
        ours_(seen.ours[index]),
        mnemonic_(lower_case(subject.row.mnemonic)),
        rows_(specification_.rows_with(word_)),
        out_(out) {}

  // The specification's row for the encoding, if it has the mnemonic too.
  RowId counterpart() const {
    const auto found = std::ranges::find_if(rows_, [&](RowId row) { return is_named(row); });
    return found == rows_.end() ? kNoRow : *found;
  }

  void compare_descriptor(RowId row, unsigned length) {
    // A longer form has operands of which the specification says nothing.
    if (length != 0 && !has_length(specification_, row, seen_.target, word_, length)) return;
    out_.witnessed[index_] |= kEncodingWitnessed;
    // A literal takes the place of a source that the descriptor still has.
    const Table& table = seen_.target.table;
    if (ours_.valid() && ours_.length > table.layout_of(table.form_of(ours_)).size) return;
    const Usage& usage = specification_.table.rows[row].usage;
    if (!usage.is_stated() || subject_.row.signature == kNone) return;
    out_.ran(index_, subject_.oracle, Kind::descriptor);
    if (usage.results || usage.sources) out_.witnessed[index_] |= kDescriptorWitnessed;
    const Sizing sizing{&seen_.oracles[subject_.oracle].description, specification_.part_bits};
    for (const Difference& each :
         compare_usage(as_encoded(usage, row), subject_.table, subject_.row, sizing)) {
      Difference& difference = add(Sort::stated_usage, row);
      difference.place = each.place;
      difference.place.field = beginning_of(subject_.row.name);
      difference.relation = each.relation;
      if (each.relation != Relation::other)
        difference.place.field += kRelationNames[static_cast<size_t>(each.relation)];
      difference.expected.datum = each.expected.datum;
      difference.actual.datum = each.actual.datum;
    }
  }

  // By the table's form, which the case must have.
  void compare_encoding() {
    // A longer instruction only begins as those rows do.
    if (mnemonic_.empty() || (!rows_.empty() && std::ranges::all_of(rows_, [&](RowId row) {
          return !has_length(specification_, row, seen_.target, word_, ours_.length) &&
                 ours_.length > specification_.length_in(row, word_);
        })))
      return;
    for (const Kind kind : {Kind::validity, Kind::decode})
      if (!rows_.empty()) out_.ran(index_, subject_.oracle, kind);
    if (const RowId row = counterpart(); row != kNoRow) {
      out_.ran(index_, subject_.oracle, Kind::length);
      if (const unsigned length = specification_.length_in(row, word_); ours_.length < length) {
        Difference& difference = add(Sort::stated_encoding, row);
        difference.place.type = "length";
        difference.expected.bytes = plain_encoding(row);
      }
      return compare_fields(row);
    }
    if (!rows_.empty()) {
      const RowId row = specification_.decoder.decode({kMaxBytes, word_}).row;
      Difference& difference = add(Sort::stated_mnemonic, row == kNoRow ? rows_[0] : row);
      difference.place.type = difference.expected.text;
      difference.place.name = "mnemonic";
      difference.expected.datum = Datum::of(difference.expected.text);
      difference.actual.datum = Datum::of(subject_.row.mnemonic);
      return;
    }
    for (RowId row = 0; row < specification_.table.rows.size(); ++row) {
      if (specification_.mnemonic_of(row).empty() || !is_named(row) ||
          specification_.is_described(row))
        continue;
      Difference& difference = add(Sort::stated_encoding, row);
      difference.place.type = difference.expected.text;
      difference.expected.bytes = plain_encoding(row);
      return;
    }
  }

 private:
  bool is_named(RowId row) const {
    return specification_.naming(row, mnemonic_) != Specification::Naming::other;
  }

  const Form& form_of(RowId row) const { return specification_.table.rows[row].forms[0]; }

  Encoding plain_encoding(RowId row) const {
    return Encoding::of(specification_.generator.plain(row, form_of(row)),
                        specification_.table.layout_of(form_of(row)).size);
  }

  // The first of the table's operands that is a register from these bits, or kNone.
  size_t register_in(RowId row, std::string_view name) const {
    const Table& table = seen_.target.table;
    const std::vector<Field>& stated = specification_.table.layout_of(form_of(row)).fields;
    const auto field = std::ranges::find(stated, name, &Field::name);
    if (field == stated.end()) return kNone;
    const std::vector<Field>& fields = table.layout_of(table.form_of(ours_)).fields;
    const auto found = std::ranges::find_if(fields, [&](const Field& each) {
      return (each.bits.mask() & field->bits.mask()).any() &&
             table.types[each.type].has(Value::Kind::reg);
    });
    return found == fields.end() ? kNone : found - fields.begin();
  }

  // A source that names fields has all that any variant uses, and in the order of the text.
  Usage as_encoded(Usage usage, RowId row) const {
    if (!ours_.valid()) return usage;
    for (std::optional<std::vector<Access>>* list : {&usage.results, &usage.sources}) {
      if (!*list) continue;
      const auto place = [&](const Access& access) {
        return access.field.empty() || !access.fixed.empty() ? size_t{0}
                                                             : register_in(row, access.field);
      };
      std::erase_if(**list, [&](const Access& access) { return place(access) == kNone; });
      std::ranges::stable_sort(**list, {}, place);
    }
    return usage;
  }

  // An operand may take several of the specification's fields, or parts of them.
  void compare_fields(RowId row) {
    const Table& table = seen_.target.table;
    const Layout& layout = table.layout_of(table.form_of(ours_));
    const std::vector<Field>& stated = specification_.table.layout_of(form_of(row)).fields;
    const auto add_field = [&](const Field& own, const std::string& name, const Word& bits) {
      Difference& difference = add(Sort::stated_field, row);
      difference.place.type = name;
      difference.place.operand = static_cast<int>(&own - layout.fields.data());
      set_data(
          difference, Datum::of(format_bits(BitField(bits.positions()), table.units, layout.size)),
          Datum::of(format_bits(BitField(own.bits.mask().positions()), table.units, layout.size)));
    };
    for (const Field& own : layout.fields) {
      const Word bits = own.bits.mask();
      if ((bits & form_of(row).mask).any()) return add_field(own, "opcode", form_of(row).mask);
      for (const Field& field : stated)
        if (!field.name.empty() && straddles(bits, field.bits.mask()))
          return add_field(own, field.name, field.bits.mask());
    }
    for (const std::string_view order : specification_.field_orders(row)) {
      size_t earlier = 0;
      for (const std::string_view name : split(order, " ")) {
        const size_t place = register_in(row, name);
        if (place == kNone) continue;
        if (place < earlier)
          return add_field(layout.fields[earlier], std::string(name),
                           layout.fields[place].bits.mask());
        earlier = place;
      }
    }
  }

  Difference& add(Sort sort, RowId row) {
    Difference& difference = out_.add(index_, subject_.oracle, sort);
    difference.counterpart = witness_;
    difference.of_table = subject_.is_table;
    difference.opcode = difference.actual.opcode = subject_.row.name;
    difference.row = seen_.target.table.row_index.find(subject_.row.name);
    difference.expected = {.text = std::string(specification_.mnemonic_of(row)),
                           .opcode = specification_.table.rows[row].name};
    if (ours_.valid()) difference.input.bytes = Encoding::of(word_, ours_.length);
    return difference;
  }

  const Observations& seen_;
  const Specification& specification_;
  size_t witness_;
  size_t index_;
  Subject subject_;
  Word word_;
  const Instruction& ours_;
  std::string mnemonic_;
  std::vector<RowId> rows_;
  Comparison& out_;
};

// The oracle's row for a case: the one that it decodes, or else the table's by name.
const Row* oracle_row_of(const Observations& seen, size_t oracle, size_t index, RowId id) {
  const OracleFacts& facts = seen.oracles[oracle];
  if (facts.can(ENCFUZZ_DECODE) && seen.cases[index].input.bytes.size > 0)
    return is_valid(seen.decoded(oracle, index)) ? &facts.row_of(seen.decoded(oracle, index))
                                                 : nullptr;
  return id == kNoRow || facts.opcode_of_row[id] == kNone
             ? nullptr
             : &facts.description.rows[facts.opcode_of_row[id]];
}

void add_absences(const Observations& seen, size_t witness, size_t oracle, size_t index,
                  Comparison& out) {
  const Specification& specification = *seen.witnesses[witness];
  const Word& word = seen.cases[index].input.bytes.word;
  for (const RowId row : specification.rows_with(word)) {
    if (specification.is_described(row)) continue;
    Difference& difference = out.add(index, oracle, Sort::stated_absence);
    difference.counterpart = witness;
    difference.allowance = Allowance::missing_opcode;
    difference.opcode = difference.expected.opcode = specification.table.rows[row].name;
    difference.expected.text = specification.mnemonic_of(row);
    difference.input.bytes = Encoding::of(word, specification.length_in(row, word));
  }
}

// What a user's table shares with the oracle is the oracle's.
void drop_repeats(size_t first, size_t first_of_table, Comparison& out) {
  std::vector<Difference>& all = out.differences;
  const auto is_repeat = [&](const Difference& each) {
    return std::ranges::any_of(
        std::span(all).subspan(first, first_of_table - first), [&](const Difference& other) {
          return std::tie(each.sort, each.place.type, each.place.name, each.actual.datum.text) ==
                 std::tie(other.sort, other.place.type, other.place.name, other.actual.datum.text);
        });
  };
  all.erase(
      std::remove_if(all.begin() + static_cast<ptrdiff_t>(first_of_table), all.end(), is_repeat),
      all.end());
}

void compare_stated_case(const Observations& seen, size_t witness, size_t oracle, size_t index,
                         Comparison& out) {
  const Target& target = seen.target;
  const OracleFacts& facts = seen.oracles[oracle];
  const Instruction& ours = seen.ours[index];
  const RowId id = seen.whole_row_of(index);
  Encoding bytes = seen.cases[index].input.bytes;
  // A table of descriptors takes its encodings from the target's own.
  if (bytes.size == 0 && id != kNoRow && target.own_encodings.contains(target.table.rows[id].name))
    bytes = target.own_encodings.at(target.table.rows[id].name);
  if (bytes.size == 0) return;
  const bool decodes = facts.can(ENCFUZZ_DECODE);
  if (!decodes && seen.only_witnesses) add_absences(seen, witness, oracle, index, out);

  const size_t first = out.differences.size();
  const Row* theirs = oracle_row_of(seen, oracle, index, id);
  if (theirs != nullptr) {
    StatedRow stated(seen, witness, index, {oracle, facts.description, *theirs, false}, bytes, out);
    if (!decodes && ours.valid() && target.is_own) stated.compare_encoding();
    if (const RowId row = stated.counterpart(); row != kNoRow)
      stated.compare_descriptor(row, decodes ? seen.decoded(oracle, index).length : ours.length);
  }
  if (target.is_own || id == kNoRow) return;
  const size_t first_of_table = out.differences.size();
  const Row& own = target.table.rows[id];
  StatedRow stated(seen, witness, index, {oracle, target.table, own, true}, bytes, out);
  // Where a decoder is at hand, it shows the rest.
  if (ours.valid() && (!decodes || (theirs != nullptr && theirs->name == own.name &&
                                    theirs->mnemonic != own.mnemonic)))
    stated.compare_encoding();
  if (const RowId row = stated.counterpart(); row != kNoRow)
    stated.compare_descriptor(row, ours.length);
  drop_repeats(first, first_of_table, out);
}

}  // namespace

void compare_stated_rows(const Observations& seen, size_t witness, Comparison& out) {
  for (size_t oracle = 0; oracle < seen.oracles.size(); ++oracle)
    for (size_t i = 0; i < seen.cases.size() && seen.oracles[oracle].has_opcodes(); ++i)
      if (const Case& each = seen.cases[i];
          each.whole_row && each.input.lead == 0 && each.input.text.empty())
        compare_stated_case(seen, witness, oracle, i, out);
}

}  // namespace encfuzz
