// The fuzz target for assembly text: the lines of `check`, with any of its edits on top of another,
// and with other numbers and distances. An assembler must encode each faithfully or refuse it.
#include <algorithm>

#include "conformance/run/line_cases.h"
#include "fuzzers/drawing.h"
#include "fuzzers/harness.h"

namespace encfuzz {
namespace {

// Of a sort that is drawn first, or those with many lines would crowd the others out.
std::string draw_line(const EditedLines& lines, Random& random) {
  for (unsigned attempt = 0; attempt < 8; ++attempt)
    if (const auto& some = lines.by_edit[random.below(lines.by_edit.size())]; !some.empty())
      return random.pick(some);
  return "";
}

// Only one line is wanted, and each register would give a hundred.
std::vector<Atom> with_one_register(std::vector<Atom> atoms, Random& random) {
  uint64_t before = random.below(std::ranges::count(atoms, Atom::Type::reg, &Atom::type));
  for (Atom& atom : atoms)
    if (atom.type == Atom::Type::reg && before-- != 0) atom.type = Atom::Type::word;
  return atoms;
}

std::string fresh_line(Harness& harness, Random& random) {
  const Target& target = harness.target();
  if (!random.one_in(8)) return harness.draw_text(random);
  return draw_line(lines_of_row(harness.observer(), random.below(target.table.rows.size())),
                   random);
}

std::string edited(Harness& harness, const std::string& text, Random& random) {
  const Observer& observer = harness.observer();
  const size_t printer = observer.observations().oracles.printer();
  const Line line = Line::parse(text, harness.target().profile.assembly.comment);
  if (printer == kNone || line.first.empty()) return text;
  const RegisterNames& names = register_names(observer.inquiry(printer));
  const std::vector<Atom> atoms = atoms_of(line.first, names, line);
  if (const auto label = line.labels.find(kLabel); label != line.labels.end() && random.one_in(2))
    return with_label(nudge(label->second.offset, random), line.first);
  std::vector<Atom> numbers = atoms;
  std::erase_if(numbers,
                [](const Atom& atom) { return atom.type != Atom::Type::number || atom.size == 0; });
  if (!numbers.empty() && random.one_in(2)) {
    const Atom& number = random.pick(numbers);
    return line.with_first(with_number(line.first, number, nudge(number.value, random)));
  }
  EditedLines lines;
  const uint64_t choice = random.below(5);
  if (choice == 0 && !numbers.empty()) {
    const Atom& number = random.pick(numbers);
    edit_number(line.first, number, {number.value, number.value}, lines);
  }
  if (choice == 1) edit_register_pairs(line.first, atoms, lines);
  if (choice == 2) edit_registers(line.first, with_one_register(atoms, random), names, lines);
  if (choice == 3) edit_sum(line.first, lines);
  if (choice == 4) edit_operands(line.first, atoms, lines);
  const std::string other = draw_line(lines, random);
  return other.empty() ? text : line.with_first(other);
}

void mutate(Harness& harness, Record& record, bool fresh, Random& random) {
  if (fresh || record.type != Record::Type::text) record = {Record::Type::text, ""};
  for (unsigned attempt = 0; attempt < 4 && record.payload.empty(); ++attempt)
    record.payload = fresh_line(harness, random);
  record.payload = edited(harness, record.payload, random);
}

}  // namespace

const Mutator kMutator = mutate;
const bool kNeedsWorkers = false;

}  // namespace encfuzz
