#include "oracle/lift/table_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "tables/format/table_writer.h"
#include "tables/overlap.h"

namespace encfuzz {
namespace {

// Of two forms that overlap, the one with the lower key wins: an exact one before a loose one, and
// then the one that accepts the smaller share of all words.
using Precedence = std::pair<bool, int64_t>;

Precedence precedence_of(const DraftForm& form) {
  double share = -static_cast<double>(form.mask.count());
  const auto narrow = [&](const BitField& bits, const ValueSet& values) {
    share += std::log2(static_cast<double>(values.size())) - bits.width();
  };
  for (const Constraint& guard : form.guards) narrow(guard.bits, guard.values);
  for (const DraftField& field : form.fields)
    if (field.type.has(Value::Kind::excluded)) narrow(field.bits, field.type.allowed());
  return {form.loose, std::llround(share * 1e6)};
}

class Builder {
 public:
  Builder(const Table& description, const Units& units) : description_(description) {
    table_.units = units;
    table_.registers = description.registers;
    table_.classes = description.classes;
  }

  void add_row(uint32_t opcode, const std::vector<DraftForm>& drafts) {
    Row row = description_.rows[opcode];
    row.hints = {};  // They change with every release, and no check of encodings needs them.
    for (const DraftForm& draft : drafts)
      row.forms.push_back({layout(draft, row), draft.mask, draft.value, draft.should_be, 0, {}});
    if (row.signature != kNone) row.signature = signature(row);
    table_.add_row(std::move(row));
    drafts_.push_back(&drafts);
  }

  Table finish() {
    const auto key = [&](const FormId& id) {
      return std::tuple{precedence_of((*drafts_[id.row])[id.form]), id.row, id.form};
    };
    using Key = decltype(key({}));
    std::vector<std::pair<Key, FormId>> yields;  // The loser's key, and the winner.
    for (const Overlap& overlap : find_overlaps(table_)) {
      const Key first = key(overlap.first);
      const Key second = key(overlap.second);
      yields.emplace_back(std::max(first, second), first < second ? overlap.first : overlap.second);
    }
    std::ranges::stable_sort(yields, {}, [](const auto& yield) { return yield.first; });
    for (const auto& [loser, winner] : yields) {
      const auto [precedence, row, index] = loser;
      Form& form = table_.rows[row].forms[index];
      form.fallback =
          std::max(form.fallback, table_.rows[winner.row].forms[winner.form].fallback + 1);
      if (precedence.first) form.example = (*drafts_[row])[index].exemplar;
    }
    return std::move(table_);
  }

 private:
  std::string unique(std::string_view space, const std::string& name) {
    const unsigned count = ++names_[fmt::format("{} {}", space, name)];
    return count == 1 ? name : fmt::format("{}.{}", name, count);
  }

  std::string type_name(const Type& type, const Row& row, size_t operand) const {
    if (type.is_list()) return "list";
    if (type.has(Value::Kind::reg)) {
      const auto* declared =
          row.signature == kNone ? nullptr : &description_.signatures[row.signature].operands;
      if (declared == nullptr || operand >= declared->size() ||
          (*declared)[operand].register_class == kNone)
        return "reg";
      return description_.classes[(*declared)[operand].register_class].name;
    }
    const auto scale = scale_of(type.weights);
    if (!scale || type.entries.size() > 1 || type.entries[0].number != 0)
      return fmt::format("imm{}", type.width());
    return fmt::format("{}imm{}{}", scale->is_signed ? 's' : 'u', type.width(),
                       scale->factor == 1 ? "" : fmt::format("x{}", scale->factor));
  }

  uint32_t type(const Type& type, const Row& row, size_t operand) {
    const auto [entry, fresh] = types_.try_emplace(
        {type.entries, type.weights, type.members, type.lists}, table_.types.size());
    if (fresh) {
      table_.types.push_back(type);
      if (type.width() > 0)
        table_.types.back().name = unique("type", type_name(type, row, operand));
    }
    return entry->second;
  }

  uint32_t set(const Constraint& guard) {
    const auto [entry, fresh] = sets_.try_emplace(guard.values, table_.sets.size());
    if (fresh)
      table_.sets.push_back({unique("set", fmt::format("in{}", guard.bits.width())), guard.values});
    return entry->second;
  }

  // Layouts and operand lists take the name of the first row that has them.
  uint32_t layout(const DraftForm& draft, const Row& row) {
    Layout layout;
    layout.size = draft.size;
    layout.literal_inside = draft.literal_inside;
    layout.displacement_unit = draft.displacement_unit;
    std::vector<uint32_t> key = {draft.size, draft.displacement_unit,
                                 draft.literal_inside ? 1U : 0U,
                                 static_cast<uint32_t>(draft.fields.size())};
    const auto extend_key = [&](uint32_t id, const BitField& bits) {
      key.insert(key.end(), {id, bits.width()});
      key.insert(key.end(), bits.positions().begin(), bits.positions().end());
    };
    for (const DraftField& field : draft.fields) {
      layout.fields.push_back({"", field.bits, type(field.type, row, layout.fields.size())});
      extend_key(layout.fields.back().type, field.bits);
    }
    for (const Constraint& guard : draft.guards) {
      layout.guards.push_back({guard.bits, set(guard)});
      extend_key(layout.guards.back().set, guard.bits);
    }
    const auto [entry, fresh] = layouts_.try_emplace(std::move(key), table_.layouts.size());
    if (fresh) {
      layout.name = unique("layout", row.name);
      table_.layouts.push_back(std::move(layout));
    }
    return entry->second;
  }

  uint32_t signature(const Row& row) {
    Signature signature = description_.signatures[row.signature];
    // No encoding depends on it, and the oracle's own descriptor is always at hand.
    for (OperandInfo& info : signature.operands) info.early_clobber = false;
    std::string key = std::to_string(signature.defs);
    for (const OperandInfo& info : signature.operands)
      key += " " + format_operand_info(info, description_);
    const auto [entry, fresh] = signatures_.try_emplace(key, table_.signatures.size());
    signature.name = row.name;
    if (fresh) table_.signatures.push_back(std::move(signature));
    return entry->second;
  }

  using TypeKey = std::tuple<std::vector<Value>, std::vector<int64_t>, std::vector<RegisterId>,
                             std::vector<std::vector<RegisterId>>>;

  const Table& description_;
  Table table_;
  std::vector<const std::vector<DraftForm>*> drafts_;  // By row.
  std::map<std::string, unsigned> names_;
  std::map<TypeKey, uint32_t> types_;
  std::map<ValueSet, uint32_t> sets_;
  std::map<std::vector<uint32_t>, uint32_t> layouts_;
  std::map<std::string, uint32_t> signatures_;
};

}  // namespace

Table build_table(const Table& description, const Drafts& drafts, const Units& units) {
  Builder builder(description, units);
  for (const auto& [opcode, forms] : drafts) builder.add_row(opcode, forms);
  return builder.finish();
}

}  // namespace encfuzz
