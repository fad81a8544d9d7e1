// assemble: the numbers and registers of a line are those of its bytes.
#include <algorithm>
#include <bit>

#include "conformance/compare/comparison.h"

namespace encfuzz {
namespace {

// A float stands for its bits, in a format that the operand chooses.
bool is_encoding_of(int64_t bits, const Atom& atom) {
  const double real = tokenise(atom.text)[0].real;
  const auto wide = std::bit_cast<uint64_t>(real);
  const auto single = std::bit_cast<uint32_t>(static_cast<float>(real));
  const uint32_t half = ((single >> 16) & 0xc000) | ((single >> 13) & 0x3fff);
  const std::initializer_list<uint64_t> formats = {wide, wide >> 32, single, single >> 16, half};
  return std::ranges::count(formats, static_cast<uint64_t>(bits)) > 0;
}

bool is_of_same_sort(const Atom& a, const Atom& b) {
  if (a.is_value() && b.is_value()) return true;
  return a.type == b.type &&
         (a.type == Atom::Type::reg || a.type == Atom::Type::address || a.text == b.text);
}

std::optional<int64_t> number_of(const Atom& reg) { return NumberedName::of(reg.stem()).number; }

Datum datum_of(const Atom& atom) {
  if (atom.type == Atom::Type::number) return {Datum::Type::number, atom.value, atom.text};
  if (atom.type != Atom::Type::reg) return Datum::of(atom.text);
  return {Datum::Type::reg, 0,
          atom.value == 1 ? atom.text : fmt::format("{}*{}", atom.value, atom.text)};
}

// The first register that the others lack, or null.
const Atom* first_unmatched(std::span<const Atom> atoms, std::span<const Atom> others) {
  for (const size_t at : unmatched_atoms(atoms, others))
    if (atoms[at].type == Atom::Type::reg) return &atoms[at];
  return nullptr;
}

class ValueCase {
 public:
  ValueCase(const Observations& seen, size_t oracle, const LineTrial& trial, Comparison& out)
      : seen_(seen), oracle_(oracle), trial_(trial), out_(out) {}

  // With an alias or a pseudo-instruction, the two texts have different shapes. Then only a twin
  // with the same bytes shows that something was lost.
  bool run() {
    if (same_atoms(trial_.written, trial_.read)) return false;
    if (std::ranges::equal(trial_.written, trial_.read, is_of_same_sort) && compare_in_place())
      return true;
    for (const LineTwin& twin : trial_.twins) {
      const Atom& atom = trial_.written[twin.atom];
      if (!has_same_bytes(twin) || same_atom(atom, twin.instead)) continue;
      if (atom.type == Atom::Type::real && is_encoding_of(twin.instead.value, atom)) return false;
      const Atom* gained = first_unmatched(trial_.read, trial_.written);
      if (atom.type == Atom::Type::reg && gained == nullptr) {
        Difference& difference = add(atom, twin.instead);
        difference.place = {.type = "ignored register"};
        difference.relation = Relation::missing;
        difference.actual.datum = {};
      } else {
        add(atom, atom.type == Atom::Type::reg ? *gained : twin.instead);
      }
      return true;
    }
    return false;
  }

 private:
  bool has_same_bytes(const LineTwin& twin) const {
    return twin.sort == LineTwin::Sort::value && twin.reply.is_final() &&
           twin.reply.bytes == seen_.answers[oracle_].assembled[trial_.index].bytes;
  }

  // If its value alone gives the same bytes, the assembler has worked it out rightly.
  bool is_miscomputed(const Atom& atom) const {
    return atom.computed && std::ranges::none_of(trial_.twins, [&](const LineTwin& twin) {
             return has_same_bytes(twin) && same_atom(atom, twin.instead);
           });
  }

  bool compare_in_place() {
    std::vector<size_t> places;
    for (size_t at = 0; at < trial_.written.size(); ++at)
      if (trial_.written[at].type != Atom::Type::address &&
          !same_atom(trial_.written[at], trial_.read[at]))
        places.push_back(at);
    if (places.empty()) return false;
    const auto reg = std::ranges::find(places, Atom::Type::reg,
                                       [&](size_t at) { return trial_.written[at].type; });
    const size_t at = reg == places.end() ? places[0] : *reg;
    // The terms of a sum are in the order of their names, which another register may change.
    const Atom* lost = first_unmatched(trial_.written, trial_.read);
    const Atom* gained = first_unmatched(trial_.read, trial_.written);
    const Atom& written = lost != nullptr && gained != nullptr ? *lost : trial_.written[at];
    const Atom& read = lost != nullptr && gained != nullptr ? *gained : trial_.read[at];
    // Where only the banks have changed places, each number is where it was written.
    const bool swapped =
        unmatched_atoms(trial_.written, trial_.read).empty() &&
        (reg == places.end() || without_numbers(written.stem()) == without_numbers(read.stem()) ||
         !number_of(read) || number_of(written) != number_of(read));
    if (swapped && is_in_list(trial_.written, at) &&
        std::ranges::count(std::span(trial_.written).subspan(at, places.back() - at), "}",
                           &Atom::text) == 0)
      return false;
    // Two numbers may change together, as a value and its shift do. A float may become its bits.
    if (!swapped && reg == places.end() && (places.size() > 1 || written.type != read.type))
      return false;
    Difference& difference = add(written, read);
    if (!swapped) return true;
    if (reg == places.end()) difference.sort = Sort::other_number;
    difference.relation = Relation::swapped;
    difference.place = {.type = "order", .name = without_numbers(trial_.read[0].stem())};
    return true;
  }

  Place place_of_number(const Atom& written, const Atom& read, Difference& difference) const {
    const Table& table = seen_.target.table;
    if (written.type == Atom::Type::huge) return {.type = "beyond 64 bits"};
    if (written.type == Atom::Type::real) return {.type = "float"};
    if (is_miscomputed(written)) return {.type = "expression"};
    // A register holds no more, so the two are one number.
    const int64_t bits = seen_.target.profile.address_bits;
    if (differ_in_sign_only(written.value, read.value) &&
        ((written.value ^ read.value) & low_bits(bits)) == 0)
      difference.allowance = Allowance::alias;
    // A number that is cut short has one cause, whether or not the texts have the same shape.
    if (seen_.oracles[oracle_].gives_text()) difference.sort = Sort::changed_number;
    difference.edition = kEditionOfLines;
    const std::string_view before = std::string_view(trial_.line.first).substr(0, written.at);
    Place place = place_of_changed_number(table, tokenise(before), written.value,
                                          trial_.instructions[0].ours);
    // Many assemblers mean to take a number of these widths with either sign.
    const int width = std::countr_zero(static_cast<uint64_t>(written.value ^ read.value));
    if (place.type == "number" && differ_in_sign_only(written.value, read.value) &&
        (width == 8 || width == 16 || width == 32))
      place = {.type = fmt::format("{}-bit sign", width)};
    return place;
  }

  static Place place_of_register(const Atom& written, const Atom& read) {
    if (written.text == read.text)
      return {.type = "factor", .name = written.value == -read.value ? "sign" : ""};
    if (written.stem() == read.stem()) return {.type = "register's ending"};
    const std::string bank = without_numbers(written.stem());
    const std::string other = without_numbers(read.stem());
    if (bank == other) return {.type = "register", .name = bank};
    const bool is_numbered = bank.ends_with('#') && other.ends_with('#');
    if (is_numbered && number_of(written) != number_of(read))
      return {.type = "register", .name = other};
    return {.type = "register's bank", .name = is_numbered ? other : ""};
  }

  Difference& add(const Atom& written, const Atom& read) {
    const bool is_register = written.type == Atom::Type::reg;
    Difference& difference = add_line(
        seen_, oracle_, trial_, is_register ? Sort::other_register : Sort::other_number, out_);
    difference.place =
        is_register ? place_of_register(written, read) : place_of_number(written, read, difference);
    if (difference.place.type == "register")
      difference.place.field = format_of(seen_.target.table, difference.opcode);
    set_data(difference, datum_of(written), datum_of(read));
    if (difference.place.name == "sign") difference.relation = Relation::negated;
    return difference;
  }

  const Observations& seen_;
  size_t oracle_;
  const LineTrial& trial_;
  Comparison& out_;
};

}  // namespace

bool compare_line_values(const Observations& seen, size_t oracle, const LineTrial& trial,
                         Comparison& out) {
  return ValueCase(seen, oracle, trial, out).run();
}

}  // namespace encfuzz
