#include "tables/table.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "tables/scheme.h"

namespace encfuzz {

RegisterId Registers::intern(std::string_view name) {
  if (const RegisterId id = index_.find(name); id != kNone) return id;
  index_.add(name, names_.size());
  names_.emplace_back(name);
  return names_.size() - 1;
}

Word Layout::used_bits() const {
  Word used;
  for (const Field& field : fields) used |= field.bits.mask();
  for (const Guard& guard : guards) used |= guard.bits.mask();
  return used;
}

uint32_t Layout::literal(const Word& word) const {
  uint32_t literal = 0;
  std::memcpy(&literal, word.bytes() + literal_offset(), kLiteralSize);
  return literal;
}

Word Layout::with_literal(Word word, uint32_t literal) const {
  std::memcpy(word.bytes() + literal_offset(), &literal, kLiteralSize);
  return word;
}

bool Table::add_row(Row row) {
  if (!row_index.add(row.name, rows.size())) return false;
  rows.push_back(std::move(row));
  return true;
}

Word Table::ignored_bits(const Form& form) const {
  const Layout& layout = layout_of(form);
  return Word::of_size(layout.size) & ~(form.mask | layout.used_bits());
}

unsigned Table::max_length() const {
  if (scheme != nullptr) return scheme->max_length();
  unsigned longest = 0;
  for (const Layout& layout : layouts) {
    longest = std::max<unsigned>(longest, layout.size);
    if (layout.literal_offset() + kLiteralSize > longest &&
        std::ranges::any_of(layout.fields, [&](const Field& field) {
          return types[field.type].has(Value::Kind::literal);
        }))
      longest = layout.literal_offset() + kLiteralSize;
  }
  return longest;
}

Encoding Table::pack(const Word& word, unsigned size) const {
  return Encoding::of(scheme == nullptr ? word : scheme->pack(word).word, size);
}

std::optional<Word> Table::unpack(const Encoding& bytes) const {
  if (scheme == nullptr) return bytes.word;
  const std::optional<Unpacked> unpacked = scheme->unpack(bytes);
  return unpacked ? std::optional(unpacked->word) : std::nullopt;
}

unsigned Table::read_operands(const Layout& layout, const Word& word, Operands& operands) const {
  for (const Guard& guard : layout.guards)
    if (!sets[guard.set].values.contains(guard.bits.get(word))) return 0;
  operands.resize(0);
  unsigned length = layout.size;
  const uint32_t literal = layout.literal(word);
  for (const Field& field : layout.fields) {
    const Type& type = types[field.type];
    const uint64_t raw = field.bits.get(word);
    if (!type.decode(raw, literal, operands)) return 0;
    if (type.entry(raw).kind == Value::Kind::literal)
      length = layout.literal_offset() + kLiteralSize;
  }
  return length;
}

}  // namespace encfuzz
