#include "tables/table.h"

#include <algorithm>
#include <cstring>
#include <numeric>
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

uint64_t Layout::literal(const Word& word) const {
  uint64_t literal = 0;
  std::memcpy(&literal, word.bytes() + literal_offset(),
              literal_offset() + sizeof literal <= kMaxBytes ? sizeof literal : kLiteralSize);
  return literal;
}

Word Layout::with_literal(Word word, uint64_t literal, unsigned bytes) const {
  std::memcpy(word.bytes() + literal_offset(), &literal,
              std::min(bytes, kMaxBytes - literal_offset()));
  return word;
}

bool Table::add_row(Row row) {
  if (!row_index.add(row.name, rows.size())) return false;
  rows.push_back(std::move(row));
  return true;
}

std::vector<RowId> Table::row_ids() const {
  std::vector<RowId> ids(rows.size());
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

Word Table::ignored_bits(const Form& form) const {
  const Layout& layout = layout_of(form);
  return Word::of_size(layout.size) & ~(form.mask | layout.used_bits());
}

unsigned Table::max_length() const {
  if (scheme != nullptr) return scheme->max_length();
  std::vector<unsigned> literals(types.size());  // The size of each type's longest.
  for (size_t type = 0; type < types.size(); ++type)
    for (const Value& entry : types[type].entries)
      if (entry.kind == Value::Kind::literal)
        literals[type] =
            std::max(literals[type], literal_size(static_cast<LiteralMode>(entry.number)));
  unsigned longest = 0;
  for (const Layout& layout : layouts) {
    longest = std::max<unsigned>(longest, layout.size);
    for (const Field& field : layout.fields)
      longest =
          std::max(longest, std::min(layout.literal_offset() + literals[field.type], kMaxBytes));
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
  const uint64_t literal = layout.literal(word);
  for (const Field& field : layout.fields) {
    const Type& type = types[field.type];
    const uint64_t raw = field.bits.get(word);
    if (!type.decode(raw, literal, operands)) return 0;
    if (const Value& entry = type.entry(raw); entry.kind == Value::Kind::literal)
      length = std::max(
          length, layout.literal_offset() + literal_size(static_cast<LiteralMode>(entry.number)));
  }
  // An instruction has one literal, so a wide one stands for a short one too.
  for (size_t i = 0; i < operands.size() && length > layout.size + kLiteralSize; ++i)
    if (operands[i].kind == Value::Kind::literal)
      operands[i].number = static_cast<int64_t>(literal);
  return length;
}

}  // namespace encfuzz
