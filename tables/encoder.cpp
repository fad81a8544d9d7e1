#include "tables/encoder.h"

#include <fmt/format.h>

#include <algorithm>

#include "tables/format/value_text.h"
#include "tables/scheme.h"

namespace encfuzz {

// Places the operands one after another, and backs up where fields that share bits disagree.
class Encoder::Search {
 public:
  Search(const Encoder& encoder, RowId row, const Form& form, std::span<const Value> operands)
      : encoder_(encoder),
        table_(encoder.decoder_->table()),
        layout_(table_.layout_of(form)),
        row_(row),
        form_(form),
        operands_(operands) {}

  std::optional<Encoding> run() {
    if (!has_operand_count() || !place_field(0, {form_.value, form_.mask, layout_.size}))
      return std::nullopt;
    return result_;
  }

  bool has_operand_count() const {
    const size_t fields = layout_.fields.size();
    if (fields > 0 && table_.types[layout_.fields.back().type].is_list())
      return operands_.size() + 1 >= fields;
    return operands_.size() == fields;
  }

  // Whether the type of field `index` has the operand at all.
  bool fits(size_t index) const {
    return any_choice(index, [](uint64_t, std::optional<Literal>) { return true; });
  }

 private:
  struct Literal {
    uint64_t bits;
    unsigned size;
  };

  struct Draft {
    Word word;
    Word placed;
    unsigned length;

    bool put(const Word& mask, const Word& bits) {
      if (((word ^ bits) & placed & mask).any()) return false;
      word = word.with(mask, bits);
      placed |= mask;
      return true;
    }
  };

  // Offers each field value, and literal word, that gives the operand, until `take` accepts one.
  template <typename Take>
  bool any_choice(size_t index, const Take& take) const {
    const uint32_t type_id = layout_.fields[index].type;
    const Type& type = table_.types[type_id];
    if (type.is_list()) return any_list_choice(type, operands_.subspan(index), take);
    const Value& operand = operands_[index];
    if (!type.weights.empty()) {
      for (uint64_t i = 0; i < type.entries.size() && operand.is_number(); ++i) {
        if (type.entries[i].kind != Value::Kind::imm) continue;
        const auto low = type.unweigh(wrapping_sub(operand.number, type.entries[i].number));
        if (low && take(i == 0 ? *low : (i << type.low_width()) | *low, std::nullopt)) return true;
      }
      return false;
    }
    const auto indices_of = [&](const Value& entry) {
      return std::ranges::equal_range(encoder_.inverses_[type_id], entry, {},
                                      &Inverse::value_type::first);
    };
    if (operand.kind != Value::Kind::literal)
      for (const auto& [entry, raw] : indices_of(operand))
        if (take(raw, std::nullopt)) return true;
    for (unsigned mode = 0; mode < kLiteralModes && operand.is_number(); ++mode)
      if (const auto literal = literal_for(static_cast<LiteralMode>(mode), operand.number))
        for (const auto& [entry, raw] : indices_of({mode, Value::Kind::literal}))
          if (take(raw, Literal{*literal, literal_size(static_cast<LiteralMode>(mode))}))
            return true;
    return false;
  }

  template <typename Take>
  static bool any_list_choice(const Type& type, std::span<const Value> list, const Take& take) {
    if (!type.members.empty()) {
      uint64_t raw = 0;
      for (const Value& value : list) {
        const auto member = std::ranges::find(type.members, value, Value::reg);
        if (member == type.members.end()) return false;
        raw |= uint64_t{1} << (member - type.members.begin());
      }
      return take(raw, std::nullopt);
    }
    for (uint64_t raw = 0; raw < type.entries.size(); ++raw)
      if (const Value& entry = type.entries[raw];
          entry.kind == Value::Kind::list &&
          std::ranges::equal(type.lists[entry.number], list, {}, Value::reg) &&
          take(raw, std::nullopt))
        return true;
    return false;
  }

  bool place_field(size_t index, const Draft& draft) {
    if (index == layout_.fields.size()) return place_guard(0, draft);
    const BitField& bits = layout_.fields[index].bits;
    return any_choice(index, [&](uint64_t raw, std::optional<Literal> literal) {
      Draft next = draft;
      if (!next.put(bits.mask(), bits.put({}, raw))) return false;
      if (literal) {
        if (!next.put(layout_.with_literal({}, ~uint64_t{0}, literal->size),
                      layout_.with_literal({}, literal->bits, literal->size)))
          return false;
        next.length = std::max(next.length, layout_.literal_offset() + literal->size);
      }
      return spend() && place_field(index + 1, next);
    });
  }

  // Guards may have bits that no operand sets.
  bool place_guard(size_t index, const Draft& draft) {
    if (index == layout_.guards.size()) return accept(draft);
    const Guard& guard = layout_.guards[index];
    const uint64_t open = guard.bits.get(~draft.placed);
    const uint64_t fixed = guard.bits.get(draft.word);
    uint64_t choice = 0;
    do {
      Draft next = draft;
      if (table_.sets[guard.set].values.contains(fixed | choice) &&
          next.put(guard.bits.mask(), guard.bits.put({}, fixed | choice)) &&
          place_guard(index + 1, next))
        return true;
      choice = (choice - open) & open;
    } while (choice != 0 && spend());
    return false;
  }

  // Another row may own the bits, through a fallback.
  bool accept(const Draft& draft) {
    Instruction decoded;
    const Scheme* scheme = table_.scheme;
    const Encoding bytes = scheme == nullptr ? Encoding::of(draft.word, draft.length)
                                             : scheme->pack(scheme->compress(layout_, draft.word));
    if (!encoder_.decoder_->decode(bytes, decoded)) return false;
    result_ = Encoding::of(bytes.word, decoded.length);
    return decoded.row == row_ && (scheme != nullptr || decoded.length == draft.length) &&
           same_operands(decoded.operands, operands_);
  }

  // Many-to-one fields multiply the choices, and a hopeless search must end.
  bool spend() { return ++steps_ < 100000; }

  const Encoder& encoder_;
  const Table& table_;
  const Layout& layout_;
  RowId row_;
  const Form& form_;
  std::span<const Value> operands_;
  Encoding result_;
  unsigned steps_ = 0;
};

Encoder::Encoder(const Decoder& decoder) : decoder_(&decoder) {
  for (const Type& type : decoder.table().types) {
    Inverse& inverse = inverses_.emplace_back();
    for (uint32_t raw = 0; raw < type.entries.size(); ++raw)
      if (type.entries[raw].kind != Value::Kind::excluded)
        inverse.emplace_back(type.entries[raw], raw);
    std::ranges::sort(inverse);
  }
}

std::optional<Encoding> Encoder::encode(RowId row, const Form& form,
                                        std::span<const Value> operands) const {
  return Search(*this, row, form, operands).run();
}

std::optional<Encoding> Encoder::encode(RowId row, std::span<const Value> operands) const {
  for (const Form& form : decoder_->table().rows[row].forms)
    if (const auto encoding = encode(row, form, operands)) return encoding;
  return std::nullopt;
}

std::string Encoder::explain_refusal(RowId id, std::span<const Value> operands) const {
  const Table& table = decoder_->table();
  const Row& row = table.rows[id];
  if (row.forms.empty()) return fmt::format("{} has no encoding", row.name);
  for (const Form& form : row.forms) {
    const Search search(*this, id, form, operands);
    if (!search.has_operand_count()) continue;
    const std::vector<Field>& fields = table.layout_of(form).fields;
    for (size_t i = 0; i < fields.size(); ++i)
      if (!search.fits(i))
        return fmt::format(
            "operand {} of {} cannot be {}: its type is {}", i + 1, row.name,
            i < operands.size() ? format_operand(operands[i], table.registers) : "empty",
            table.types[fields[i].type].name);
    return fmt::format("{} cannot have these operands together", row.name);
  }
  return fmt::format("{} takes {} operands, not {}", row.name,
                     table.layout_of(row.forms[0]).fields.size(), operands.size());
}

}  // namespace encfuzz
