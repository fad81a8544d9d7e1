// Turns bytes into text with whatever an oracle has for it, and so learns its registers' names.
#include <algorithm>

#include "conformance/observe/questions.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr unsigned kRowsPerType = 3;  // In one, a register may bring an alias that hides it.

void read_some(const Inquiry& reader, std::span<const Encoding> all, std::span<ReadBack> read,
               bool keep_deaths) {
  const OracleFacts& facts = reader.facts();
  const Target& target = reader.seen.target;
  const bool decodes = facts.can(ENCFUZZ_DECODE);
  Questions questions(reader.oracle, kProbeLane);
  for (size_t i = 0; i < all.size(); ++i) {
    const Instruction& ours = read[i].ours =
        decodes ? target.decoder.decode(all[i]) : target.decode_as(read[i].ours.row, all[i]);
    if (decodes) {
      ask_decode(questions.add(i), all[i], ENCFUZZ_WANT_TEXT);
    } else if (ours.valid() && facts.opcode_of_row[ours.row] != kNone) {
      if (const auto operands = facts.own_operands(ours.operands))
        ask_about(questions.add(i), facts.opcode_of_row[ours.row], *operands);
    }
  }
  questions.ask(decodes ? ENCFUZZ_DECODE : ENCFUZZ_PRINT, [&](size_t i, const Item& item) {
    if (!keep_deaths && item.status == ENCFUZZ_CRASHED) reader.oracle.claim_death(item);
    read[i].status = item.status;
    if (!is_decoded(item)) return;
    read[i].length = decodes ? item.length : read[i].ours.length;
    read[i].text = printable(trim(item.text), ENCFUZZ_MAX_TEXT);
    if (!facts.has_opcodes()) return;
    read[i].opcode = item.opcode;
    read[i].operands = operands_of(item);
  });
}

std::vector<ReadBack> read_all(const Inquiry& reader, std::span<const Encoding> all,
                               std::span<const RowId> rows, bool keep_deaths) {
  std::vector<ReadBack> read(all.size());
  for (size_t i = 0; i < rows.size(); ++i) read[i].ours.row = rows[i];
  for (size_t first = 0; first < all.size(); first += Oracle::kLaneSize) {
    const size_t count = std::min(Oracle::kLaneSize, all.size() - first);
    read_some(reader, all.subspan(first, count), std::span(read).subspan(first, count),
              keep_deaths);
  }
  return read;
}

// Adds the words by which the texts of a field's registers differ from the plain text.
void learn_field(const Inquiry& printer, RowId row, const Field& field, std::vector<bool>& named,
                 RegisterNames& names) {
  const Target& target = printer.seen.target;
  const Type& type = target.table.types[field.type];
  const Word plain = target.generator.plain(row, target.table.rows[row].forms[0]);
  std::vector all = {target.table.pack(plain, target.max_length)};
  std::vector<RegisterId> ids = {kNoRegister};
  for (uint64_t entry = 0; entry < type.entries.size(); ++entry) {
    if (!type.entries[entry].is_reg() || named[type.entries[entry].number]) continue;
    all.push_back(
        target.table.pack(field.bits.put(plain, entry << type.low_width()), target.max_length));
    ids.push_back(type.entries[entry].number);
  }
  if (all.size() == 1) return;
  // A death is left to the row's own cases, since this row may be none that was asked for.
  const std::vector<ReadBack> read = read_all(printer, all, std::vector(all.size(), row), false);
  const std::vector<Atom> before = atoms_of(read[0].text, {});
  for (size_t i = 1; i < read.size(); ++i) {
    const std::vector<Atom> after = atoms_of(read[i].text, {});
    if (read[i].ours.row != row || after.empty() || after.size() != before.size() ||
        after[0].text != before[0].text)
      continue;
    named[ids[i]] = true;
    for (size_t at = 1; at < after.size(); ++at)
      if (after[at].type == Atom::Type::word && before[at].type == Atom::Type::word &&
          after[at].stem() != before[at].stem()) {
        names.add(before[at].stem());
        names.add(after[at].stem());
      }
  }
}

}  // namespace

std::vector<ReadBack> read_back(const Inquiry& reader, std::span<const Encoding> all,
                                std::span<const RowId> rows) {
  return read_all(reader, all, rows, true);
}

std::string text_of(std::span<const ReadBack> instructions) {
  std::string text;
  for (const ReadBack& each : instructions) text += (text.empty() ? "" : "; ") + each.text;
  return text;
}

const RegisterNames& register_names(const Inquiry& printer) {
  std::optional<RegisterNames>& names = printer.answers().register_names;
  if (names) return *names;
  names.emplace();
  const Table& table = printer.seen.target.table;
  std::vector<bool> named(table.registers.size());
  std::vector<unsigned> tries(table.types.size());
  for (RowId row = 0; row < table.rows.size(); ++row)
    if (!table.rows[row].forms.empty())
      for (const Field& field : table.layout_of(table.rows[row].forms[0]).fields)
        if (field.bits.width() > 0 && tries[field.type]++ < kRowsPerType)
          learn_field(printer, row, field, named, *names);
  return *names;
}

}  // namespace encfuzz
