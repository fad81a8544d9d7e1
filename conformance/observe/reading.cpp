#include "conformance/observe/reading.h"

#include <algorithm>

#include "tables/io/text.h"

namespace encfuzz {
namespace {

std::string printed_mnemonic(const Item& item) {
  const std::string_view text = trim(item.text);
  return lower_case(text.substr(0, text.find_first_of(" \t")));
}

std::string stem_of(std::string_view name) { return lower_case(cut(name, "_").first); }

}  // namespace

std::string Reading::mnemonic() const {
  if (oracle.has_opcodes() && !oracle.row_of(item).mnemonic.empty())
    return lower_case(oracle.row_of(item).mnemonic);
  return printed_mnemonic(item);
}

std::string_view Reading::opcode_name() const {
  if (!is_decoded(item)) return {};
  if (oracle.has_opcodes()) return oracle.row_of(item).name;
  return reference != nullptr ? Reading{*reference, *reference_item}.opcode_name() : "";
}

Specification::Naming Reading::naming(const Specification& specification, RowId row) const {
  using Naming = Specification::Naming;
  const std::string own = mnemonic();
  Naming best = own.empty() ? Naming::own : specification.naming(row, own);
  if (best == Naming::own) return best;
  const std::string printed = printed_mnemonic(item);
  if (printed != own) best = std::max(best, specification.naming(row, printed));
  if (best == Naming::other && reference != nullptr && is_decoded(*reference_item) &&
      printed == printed_mnemonic(*reference_item))
    return Reading{*reference, *reference_item}.naming(specification, row);
  return best;
}

Reading reading_of(const Oracles& oracles, size_t oracle, std::span<const Item> items,
                   std::span<const Item> references, size_t index) {
  if (references.empty() || oracles[oracle].has_opcodes()) return {oracles[oracle], items[index]};
  return {oracles[oracle], items[index], &oracles[oracles.reference], &references[index]};
}

Reading reading_of(const Observations& seen, size_t oracle, size_t index) {
  const size_t reference = seen.oracles.reference;
  return reading_of(seen.oracles, oracle, seen.answers[oracle].decoded,
                    reference == kNone ? std::span<const Item>() : seen.answers[reference].decoded,
                    index);
}

bool has_length(const Specification& specification, RowId row, const Target& own, const Word& word,
                unsigned length) {
  const unsigned expected = specification.length_in(row, word);
  if (length == expected) return true;
  if (specification.exact || length != expected + kLiteralSize) return false;
  const Instruction ours = own.decoder.decode({kMaxBytes, word});
  return ours.length == length && own.table.layout_of(own.table.form_of(ours)).literal_inside;
}

const Field* missing_operand(const Table& table, const Instruction& instruction,
                             const Reading& reading) {
  const Registers& registers = reading.oracle.description.registers;
  const std::vector<Field>& fields = table.layout_of(table.form_of(instruction)).fields;
  uint64_t taken = 0;
  for (size_t i = 0; i < std::min(fields.size(), instruction.operands.size()); ++i) {
    if (fields[i].bits.width() <= 1 || table.types[fields[i].type].is_list()) continue;
    const Value& ours = instruction.operands[i];
    const std::string stem = ours.is_reg() ? stem_of(table.registers.name(ours.number)) : "";
    const auto is_ours = [&](const Value& theirs) {
      return ours.is_reg() ? theirs.is_reg() && stem_of(registers.name(theirs.number)) == stem
                           : same_operand(ours, theirs);
    };
    size_t at = 0;
    while (at < reading.item.operand_count &&
           (((taken >> at) & 1) != 0 || !is_ours(operand_of(reading.item, at))))
      ++at;
    if (at == reading.item.operand_count) return &fields[i];
    taken |= uint64_t{1} << at;
  }
  return nullptr;
}

}  // namespace encfuzz
