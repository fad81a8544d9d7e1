#include "tables/import/tablegen/record_forms.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "tables/definition.h"
#include "tables/import/tablegen/names.h"
#include "tables/io/text.h"

namespace encfuzz::tablegen {
namespace {

constexpr int kMaxRegisterBits = 10;
constexpr uint32_t kLastResort = 0xffff;

// A variable of the record, such as `rd`, and where its bits go.
struct Variable {
  std::string_view name;
  uint32_t operand = kNone;
  std::map<unsigned, uint8_t> positions;  // By the index of the variable's bit.

  uint64_t indices() const {
    uint64_t mask = 0;
    for (const auto& [index, position] : positions) mask |= uint64_t{1} << index;
    return mask;
  }
  BitField bits() const {
    std::vector<uint8_t> ordered;
    ordered.reserve(positions.size());
    for (const auto& [index, position] : positions) ordered.push_back(position);
    return BitField(std::move(ordered));
  }
};

// The bits of `value` under `mask`, moved together.
uint64_t gather(uint64_t value, uint64_t mask) {
  uint64_t gathered = 0;
  for (unsigned i = 0; mask != 0; mask &= mask - 1, ++i)
    gathered |= ((value >> std::countr_zero(mask)) & 1) << i;
  return gathered;
}

// A `Size` that would cut off an operand or a 1 is the one in doubt.
size_t size_of(const std::vector<Init>& bits, size_t declared, size_t unit) {
  size_t needed = bits.size();
  while (needed > 0 && !bits[needed - 1].is_set() && bits[needed - 1].kind <= Init::Kind::number)
    --needed;
  if (declared != 0 && needed <= declared * 8) return declared;
  return (bits.size() + (unit * 8) - 1) / (unit * 8) * unit;
}

}  // namespace

Result<> RecordForms::add_form(const Record& encoding, const RecordOperands& operands, Row& row,
                               std::string_view mode) {
  const std::vector<Init>& bits = encoding["Inst"].items;
  const std::vector<Init>& soft = encoding["SoftFail"].items;
  const size_t size =
      size_of(bits, std::clamp<int64_t>(encoding["Size"].number, 0, 0xffff), table_.units.size);
  if (row.has(Flag::pseudo) || encoding["Inst"].kind != Init::Kind::list ||
      size > kMaxLayoutBytes || size % table_.units.size != 0)
    return {};

  Form form;
  Layout layout;
  layout.size = size;
  std::vector<Variable> variables;
  bool partial = false;
  for (unsigned i = 0; i < std::min(bits.size(), size * 8); ++i) {
    const Init& bit = bits[i];
    const unsigned position = table_.units.place(i, size);
    if (bit.kind == Init::Kind::number) {
      form.mask.set(position);
      if (bit.is_set()) form.value.set(position);
      if (i < soft.size() && soft[i].is_set()) form.should_be.set(position);
    } else if (bit.kind == Init::Kind::variable && is_identifier(bit.text) && bit.number >= 0 &&
               bit.number < 64) {
      auto variable = std::ranges::find(variables, bit.text, &Variable::name);
      if (variable == variables.end())
        variable = variables.insert(variable, {bit.text, operands.find(bit.text), {}});
      const auto [first, fresh] = variable->positions.try_emplace(bit.number, position);
      if (!fresh) layout.guards.push_back(equal_bits(first->second, position));
    } else if (bit.kind != Init::Kind::unset) {
      partial = true;
    }
  }
  if ((!form.mask.any() && variables.empty()) || variables.size() > kMaxOperands) return {};

  std::ranges::stable_sort(variables, {}, &Variable::operand);
  for (const Variable& variable : variables) {
    uint32_t type = kNone;
    if (variable.operand != kNone && operands.list[variable.operand].plain_register) {
      ENCFUZZ_TRY(lookup, register_type(*operands.list[variable.operand].register_class,
                                        variable.indices()));
      type = lookup;
    }
    layout.fields.push_back({std::string(variable.name), variable.bits(),
                             type == kNone ? number_type(variable.indices()) : type});
  }
  form.layout = intern(std::move(layout), encoding["DecoderNamespace"].text, mode);
  row.forms.push_back(form);
  row.partial |= partial;
  return {};
}

uint32_t RecordForms::number_type(uint64_t indices) {
  const auto [known, fresh] = types_.try_emplace({nullptr, indices}, table_.types.size());
  if (!fresh) return known->second;
  Type type;
  const int width = std::popcount(indices);
  type.name =
      indices == low_bits(width) ? fmt::format("u{}", width) : fmt::format("bits-{:x}", indices);
  type.entries = {Value::imm(0)};
  for (uint64_t rest = indices; rest != 0; rest &= rest - 1)
    type.weights.push_back(static_cast<int64_t>(rest & -rest));
  table_.types.push_back(std::move(type));
  return known->second;
}

Result<uint32_t> RecordForms::register_type(const Record& register_class, uint64_t indices) {
  const auto [known, fresh] = types_.try_emplace({&register_class, indices}, kNone);
  if (!fresh || std::popcount(indices) > kMaxRegisterBits) return known->second;
  Type type;
  type.name = fmt::format("{}.{:x}", register_class.name, indices);
  type.entries.assign(size_t{1} << std::popcount(indices), Value::excluded());
  // Where half the values stay unused, the target's encoder may scale the numbers, as Arm's does
  // for Q registers.
  const Members& members = sets_.members(register_class);
  if (members.size() * 2 <= type.entries.size()) return kNone;
  for (const Record* member : members) {
    Value& entry = type.entries[gather((*member)["HWEncoding"].bits(), indices)];
    if (entry.is_reg()) return kNone;
    ENCFUZZ_TRY(id, intern_register(member->name, table_));
    entry = Value::reg(id);
  }
  known->second = table_.types.size();
  table_.types.push_back(std::move(type));
  return known->second;
}

// For a variable's bit that the encoding holds twice.
Guard RecordForms::equal_bits(uint8_t first, uint8_t second) {
  if (table_.sets.empty()) {
    ValueSet values;
    values.append(0b00, 0b00);
    values.append(0b11, 0b11);
    table_.sets.push_back({"equal", std::move(values)});
  }
  return {BitField({first, second}), 0};
}

uint32_t RecordForms::intern(Layout layout, const std::string& decoder_namespace,
                             std::string_view mode) {
  std::string space = is_identifier(decoder_namespace) ? decoder_namespace : "default";
  if (is_identifier(mode)) space.append("@").append(mode);
  std::string key = fmt::format("{} {}", space, layout.size);
  for (const Field& field : layout.fields)
    key += fmt::format(" {}:{}={}", field.name, field.type, fmt::join(field.bits.positions(), ","));
  for (const Guard& guard : layout.guards)
    key += fmt::format(" {}", fmt::join(guard.bits.positions(), "="));
  const auto [known, fresh] = layouts_.try_emplace(std::move(key), table_.layouts.size());
  if (fresh) {
    layout.name = fmt::format("{}.{}", space, known->second);
    table_.layouts.push_back(std::move(layout));
  }
  return known->second;
}

void RecordForms::rank_forms() {
  struct Fixed {
    Word mask, value;
    unsigned count;
    Form* form;
  };
  std::vector<Fixed> all;
  for (Row& row : table_.rows) {
    for (Form& form : row.forms) {
      if (is_never_decoded(table_, row)) {
        form.fallback = kLastResort;
        continue;
      }
      const Word mask = form.mask & ~form.should_be;
      all.push_back({mask, form.value & mask, mask.count(), &form});
    }
  }
  std::ranges::sort(all, std::greater(), &Fixed::count);
  for (const Fixed& wide : all) {
    for (const Fixed& narrow : all) {
      if (narrow.count == wide.count) break;
      if ((narrow.value & wide.mask) == wide.value && (narrow.mask & wide.mask) == wide.mask)
        wide.form->fallback = std::max(wide.form->fallback, narrow.form->fallback + 1);
    }
  }
}

}  // namespace encfuzz::tablegen
