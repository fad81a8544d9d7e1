#include "conformance/run/line_cases.h"

#include <algorithm>
#include <map>

#include "conformance/observe/branch_targets.h"
#include "conformance/observe/specification.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxRegisters = 64;  // Of one field. A larger class has only its ends tried.
constexpr size_t kMaxForms = 2;
constexpr size_t kMaxSlots = 2;  // Of one field.

// An encoding of the row with one field changed, as the printer has it.
struct Variant {
  size_t field = kNone;
  ReadBack read;
  std::vector<Atom> atoms;
};

// A place in a text, and variants that have other numbers there.
struct Slot {
  size_t atom = 0;
  std::vector<const Variant*> variants;
};

bool is_quantity(const Atom& atom) {
  return (atom.type == Atom::Type::number || atom.type == Atom::Type::address) && atom.size > 0;
}

class LineWriter {
 public:
  LineWriter(const Inquiry& printer, RowId row, const Form& form, EditedLines& lines)
      : printer_(printer), target_(printer.seen.target), row_(row), form_(form), lines_(lines) {}

  void write() {
    print_variants();
    if (variants_.empty()) return;
    const RegisterNames& names = register_names(printer_);
    for (Variant& variant : variants_) variant.atoms = atoms_of(variant.read.text, names);
    const Variant& plain = variants_[0];
    // The one with the fewest optional operands left out.
    const Variant& fullest = *std::ranges::max_element(
        variants_, {}, [](const Variant& each) { return each.atoms.size(); });
    lines_.add(Edit::essential, plain.read.text);
    for (const Variant& variant : variants_) {
      lines_.add(Edit::printed, variant.read.text);
      write_synonyms(variant);
    }
    write_numbers(plain);
    edit_register_pairs(fullest.read.text, fullest.atoms, lines_);
    edit_registers(plain.read.text, plain.atoms, names, lines_);
    edit_sum(fullest.read.text, lines_);
    edit_operands(fullest.read.text, fullest.atoms, lines_);
    write_aliases(plain);
    write_prefixes(plain);
  }

 private:
  const Layout& layout() const { return target_.table.layout_of(form_); }

  RowId row_of(const Encoding& bytes) const {
    return printer_.facts().can(ENCFUZZ_DECODE) ? target_.decoder.decode(bytes).row
                                                : target_.decode_as(row_, bytes).row;
  }

  std::vector<uint64_t> values_of(const Field& field) const {
    const Type& type = target_.table.types[field.type];
    std::vector<uint64_t> raws = target_.generator.boundaries_of(field.type);
    if (type.has(Value::Kind::reg) && low_bits(type.width()) < kMaxRegisters) {
      raws.resize(low_bits(type.width()) + 1);
      std::ranges::generate(raws, [next = uint64_t{0}]() mutable { return next++; });
    }
    return raws;
  }

  void print_variants() {
    const Word plain = target_.generator.plain(row_, form_);
    std::vector<Word> words = {plain};
    std::vector<size_t> fields = {kNone};
    for (size_t i = 0; i < layout().fields.size(); ++i) {
      const Field& field = layout().fields[i];
      if (field.bits.width() == 0 ||
          std::ranges::count(std::span(layout().fields).first(i), field.bits, &Field::bits) > 0)
        continue;
      for (const uint64_t raw : values_of(field)) words.push_back(field.bits.put(plain, raw));
      fields.resize(words.size(), i);
    }
    const size_t varied = words.size();
    target_.generator.collisions(form_, plain, words);
    std::vector<Encoding> all;
    std::vector<size_t> places;
    for (size_t i = 0; i < words.size(); ++i) {
      const Encoding bytes = target_.table.pack(words[i], target_.max_length);
      if (i < varied && row_of(bytes) != row_) continue;
      all.push_back(bytes);
      places.push_back(i);
    }
    std::vector<ReadBack> read = read_back(printer_, all, std::vector(all.size(), row_));
    for (size_t i = 0; i < read.size(); ++i) {
      if (read[i].text.empty() || read[i].status == ENCFUZZ_MARKED_INVALID) continue;
      if (places[i] >= varied) {
        // Registers that overlap in a way that the row excludes must be refused.
        lines_.add(read[i].ours.valid() ? Edit::reg : Edit::essential, read[i].text);
      } else if (read[i].status == ENCFUZZ_VALID) {
        variants_.push_back({fields[places[i]], std::move(read[i]), {}});
      }
    }
  }

  // Those of the field, the one with the most numbers first. Unless `alone`, the variants may
  // differ in other numbers too, as where one field gives a list.
  std::vector<Slot> slots_of(size_t field, bool alone) const {
    std::map<std::string, Slot> by_text;
    for (const Variant& variant : variants_)
      for (size_t at = 0; variant.field == field && at < variant.atoms.size(); ++at) {
        if (!is_quantity(variant.atoms[at])) continue;
        std::string key = std::to_string(at);
        for (size_t other = 0; other < variant.atoms.size(); ++other)
          if (other != at && (alone || !is_quantity(variant.atoms[other])))
            key.append(" ").append(variant.atoms[other].text);
        Slot& slot = by_text[key];
        slot.atom = at;
        if (slot.variants.empty() || slot.variants[0]->atoms[at].value != variant.atoms[at].value)
          slot.variants.push_back(&variant);
      }
    std::vector<Slot> slots;
    for (auto& [text, slot] : by_text)
      if (slot.variants.size() > 1) slots.push_back(std::move(slot));
    std::ranges::stable_sort(slots, std::greater{},
                             [](const Slot& slot) { return slot.variants.size(); });
    return slots;
  }

  void write_labels(size_t field, const Slot& slot, const Variant& base) {
    const Profile::Relative* relative = target_.labelled[row_];
    if (relative == nullptr) return;
    Atom place = base.atoms[slot.atom];
    if (relative->in_address) {
      place.at = std::min(base.read.text.find('['), place.at);
      place.size = base.read.text.size() - place.at;
    } else if (std::ranges::count(relative_places(target_.table, base.read.ours), field) == 0) {
      return;
    }
    std::vector<int64_t> distances;
    distances.reserve(slot.variants.size());
    for (const Variant* each : slot.variants)
      distances.push_back(static_cast<int64_t>(
          target_of(*relative, 0, each->read.length,
                    relative->in_address ? each->atoms[slot.atom].value
                                         : each->read.ours.operands[field].number)));
    edit_label(base.read.text, place, Range::of(distances), lines_);
  }

  void write_numbers(const Variant& plain) {
    std::set<size_t> varied;
    for (size_t field = 0; field < layout().fields.size(); ++field) {
      // An alias may have some of the field's values, with a range of its own.
      std::vector<Slot> slots = slots_of(field, true);
      slots.resize(std::min(slots.size(), kMaxSlots));
      const Type& type = target_.table.types[layout().fields[field].type];
      if (!type.has(Value::Kind::reg)) {
        std::vector<Slot> listed = slots_of(field, false);
        std::erase_if(listed, [&](const Slot& slot) {
          return slot.variants[0]->atoms.size() != plain.atoms.size();
        });
        if (!listed.empty())
          slots.push_back(listed[stable_hash(target_.table.rows[row_].name) % listed.size()]);
      }
      for (const Slot& slot : slots) {
        std::vector<int64_t> numbers;
        numbers.reserve(slot.variants.size());
        for (const Variant* each : slot.variants) numbers.push_back(each->atoms[slot.atom].value);
        const Variant& base = *slot.variants[std::ranges::max_element(numbers) - numbers.begin()];
        Range range = Range::of(numbers);
        range.has_gaps = static_cast<uint64_t>(wrapping_sub(range.high, range.low)) / range.step >
                         low_bits(type.width());
        edit_number(base.read.text, base.atoms[slot.atom], range, lines_);
        write_labels(field, slot, base);
        varied.insert(slot.atom);
      }
    }
    // A number that no field gives is part of the instruction's spelling, or of a register's.
    for (size_t at = 1; at < plain.atoms.size(); ++at) {
      const Atom& atom = plain.atoms[at];
      if (!is_quantity(atom) || varied.contains(at)) continue;
      EditedLines fixed;
      edit_number(plain.read.text, atom, {atom.value, atom.value}, fixed);
      const bool is_last =
          std::ranges::none_of(std::span(plain.atoms).subspan(at + 1), is_quantity);
      for (std::string& text : fixed.by_edit[static_cast<size_t>(Edit::essential)])
        lines_.add(is_last ? Edit::essential : Edit::number, std::move(text));
    }
  }

  void write_synonyms(const Variant& variant) {
    for (const Profile::Synonyms& list : target_.profile.assembly.synonyms)
      if (list.mnemonics[0] == variant.atoms[0].text &&
          allows(list.opcodes, target_.table.rows[row_].name) && named_.insert(&list).second)
        for (const std::string& mnemonic : list.mnemonics)
          lines_.add(Edit::essential, with_piece(variant.read.text, variant.atoms[0], mnemonic));
  }

  void write_aliases(const Variant& plain) {
    if (plain.atoms[0].type != Atom::Type::word) return;
    std::vector<std::string_view> aliases;
    const Encoding bytes = target_.plain_encoding(row_);
    for (const auto& witness : printer_.seen.witnesses)
      for (const RowId row : witness->rows_with(bytes.word))
        for (const std::string& mnemonic : witness->mnemonics_of(row))
          if (mnemonic != plain.atoms[0].text) aliases.emplace_back(mnemonic);
    edit_mnemonic(plain.read.text, plain.atoms[0], aliases, lines_);
  }

  // The text alone may not say that the row has a prefix, so people write it out.
  void write_prefixes(const Variant& plain) {
    const Encoding bytes =
        target_.table.pack(target_.generator.plain(row_, form_), target_.max_length);
    for (const auto& [word, prefix] : target_.profile.assembly.prefixes)
      if (Encoding::of(bytes.word, prefix.size) == prefix)
        lines_.add(Edit::essential, word + " " + plain.read.text);
  }

  const Inquiry& printer_;
  const Target& target_;
  RowId row_;
  const Form& form_;
  EditedLines& lines_;
  std::vector<Variant> variants_;  // The plain one first, unless the printer lacks it.
  std::set<const Profile::Synonyms*> named_;
};

}  // namespace

EditedLines lines_of_row(const Observer& observer, RowId row) {
  const Observations& seen = observer.observations();
  const size_t printer = seen.oracles.printer();
  EditedLines lines;
  // An excerpt has too few of the registers for their names to be known.
  if (printer == kNone || !seen.target.is_own || seen.scope != Scope::everything ||
      std::ranges::none_of(seen.oracles.facts,
                           [](const OracleFacts& each) { return each.can(ENCFUZZ_ASSEMBLE); }))
    return lines;
  const std::vector<Form>& forms = seen.target.table.rows[row].forms;
  for (const Form& form : std::span(forms).first(std::min(forms.size(), kMaxForms)))
    LineWriter(observer.inquiry(printer), row, form, lines).write();
  return lines;
}

}  // namespace encfuzz
