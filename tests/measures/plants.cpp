#include "tests/measures/plants.h"

namespace encfuzz {
namespace {

// Where in a row's first form a defect goes.
struct Site {
  size_t field = 0;
  size_t other = 0;  // A second field.
  uint64_t raw = 0;  // A value of the first, and another.
  uint64_t wrong = 0;
};

bool suits(Defect defect, const Type& type, const Field& field) {
  const bool registers = type.has(Value::Kind::reg) && field.bits.width() > 1;
  const bool number = !type.has(Value::Kind::reg) && !type.is_list() && field.bits.width() > 1;
  switch (defect) {
    case Defect::sign:
    case Defect::scale:
      return number && type.weights.size() > 1;
    case Defect::one_value:
      // Sampling cannot be expected to meet one value among thousands.
      return number && field.bits.width() <= 8;
    case Defect::swapped_fields:
      return registers || number;
    default:
      return registers;
  }
}

std::optional<Site> choose_site(const Table& table, const Layout& layout, Defect defect,
                                Random& random) {
  std::vector<Site> sites;
  for (size_t i = 0; i < layout.fields.size(); ++i) {
    const Field& field = layout.fields[i];
    // The wrapper sees the first eight bytes only.
    if (!suits(defect, table.types[field.type], field) ||
        (field.bits.mask() & ~Word::of_size(8)).any())
      continue;
    if (defect != Defect::swapped_fields && defect != Defect::tie) sites.push_back({i, i});
    for (size_t j = 0; j < i; ++j) {
      const BitField& other = layout.fields[j].bits;
      const bool apart = other.width() == field.bits.width() &&
                         !(other.mask() & (field.bits.mask() | ~Word::of_size(8))).any();
      if (defect == Defect::tie ? other == field.bits : defect == Defect::swapped_fields && apart)
        sites.push_back({i, j});
    }
  }
  if (sites.empty()) return std::nullopt;
  Site site = random.pick(sites);
  const ValueSet allowed = table.types[layout.fields[site.field].type].allowed();
  site.raw = allowed.at(random.below(allowed.size()));
  site.wrong = allowed.at(random.below(allowed.size()));
  return site;
}

bool needs_field(Defect defect) {
  return defect != Defect::fixed_bit && defect != Defect::size && defect != Defect::flag &&
         defect != Defect::implicit_register;
}

bool change_type(Defect defect, const Site& site, const Table& table, Type& type, Random& random) {
  if (defect == Defect::sign) type.weights.back() = wrapping_sub(0, type.weights.back());
  if (defect == Defect::scale)
    for (int64_t& weight : type.weights) weight = wrapping_add(weight, weight);
  if (defect == Defect::sign || defect == Defect::scale) return true;
  if (defect == Defect::register_class) {
    const Type& other = random.pick(table.types);
    if (!other.has(Value::Kind::reg) || other.entries.size() != type.entries.size() ||
        other.entries == type.entries)
      return false;
    type.entries = other.entries;
    return true;
  }
  std::vector<Value> entries;
  for (uint64_t raw = 0; raw <= low_bits(type.width()); ++raw)
    entries.push_back(type.weights.empty() || type.entry(raw).kind == Value::Kind::excluded
                          ? type.entry(raw)
                          : Value::imm(wrapping_add(type.entry(raw).number, type.weigh(raw))));
  if (entries[site.raw] == entries[site.wrong]) return false;
  entries[site.raw] = entries[site.wrong];
  type = {type.name, entries, {}, {}, {}};
  return true;
}

bool change_descriptor(Defect defect, const Site& site, Table& table, Row& row, Random& random) {
  if (defect == Defect::size) row.size += table.units.size;
  // Not the flag that marks a pseudo, which would take the row out of the run.
  if (defect == Defect::flag) row.flags ^= 1U << (1 + random.below(kFlagNames.size() - 1));
  if (defect == Defect::implicit_register) {
    std::vector<RegisterId>& ids = random.one_in(2) ? row.implicit_uses : row.implicit_defs;
    ids.empty() ? ids.push_back(1 + random.below(table.registers.size() - 1)) : ids.pop_back();
  }
  if (defect != Defect::tie) return true;
  Signature signature = table.signatures[row.signature];
  if (site.field >= signature.operands.size() || signature.operands[site.field].tied_to == kNone)
    return false;
  signature.operands[site.field].tied_to = kNone;
  row.signature = table.signatures.size();
  table.signatures.push_back(std::move(signature));
  return true;
}

}  // namespace

std::optional<Table> plant_in_table(const Target& target, RowId id, Defect defect, Random& random) {
  if (target.table.rows[id].forms.empty()) return std::nullopt;
  Layout layout = target.table.layout_of(target.table.rows[id].forms[0]);
  const auto site =
      needs_field(defect) ? choose_site(target.table, layout, defect, random) : Site{};
  if (!site) return std::nullopt;
  Table table = target.table;
  Row& row = table.rows[id];
  Form& form = row.forms[0];
  if (defect == Defect::fixed_bit) {
    form.value = form.value.flipped(random.pick(form.mask.positions()));
  } else if (defect == Defect::swapped_fields) {
    std::swap(layout.fields[site->field].bits, layout.fields[site->other].bits);
  } else if (!needs_field(defect) || defect == Defect::tie) {
    if (!change_descriptor(defect, *site, table, row, random)) return std::nullopt;
  } else {
    Field& field = layout.fields[site->field];
    Type type = table.types[field.type];
    if (!change_type(defect, *site, table, type, random)) return std::nullopt;
    // A guard may keep the changed value out of the row, and then nothing has changed.
    const Word word = field.bits.put(target.generator.plain(id, form), site->raw);
    if (target.decoder.decode(target.table.pack(word, target.max_length)).row != id)
      return std::nullopt;
    field.type = table.types.size();
    table.types.push_back(std::move(type));
  }
  form.layout = table.layouts.size();
  table.layouts.push_back(std::move(layout));
  return table;
}

std::optional<OraclePlant> plant_in_oracle(const Target& target, const OracleFacts& oracle,
                                           RowId id, Defect defect, Random& random) {
  const Row& row = target.table.rows[id];
  if (row.forms.empty()) return std::nullopt;
  const Form& form = row.forms[0];
  const Layout& layout = target.table.layout_of(form);
  const auto site =
      needs_field(defect) ? choose_site(target.table, layout, defect, random) : Site{};
  if (!site) return std::nullopt;
  Word trigger = target.generator.plain(id, form);
  Word mask = form.mask;
  const BitField none;
  const BitField& bits = needs_field(defect) ? layout.fields[site->field].bits : none;
  const bool operands = oracle.has_opcodes();
  const uint64_t all = ~uint64_t{0};
  std::string action;
  switch (defect) {
    case Defect::fixed_bit: {
      const uint8_t bit = random.pick((mask & Word::of_size(8)).positions());
      trigger = trigger.flipped(bit);
      action = fmt::format("flip {}", uint64_t{1} << bit);
      break;
    }
    case Defect::swapped_fields:
      action = "swap";
      for (size_t i = 0; i < bits.width(); ++i)
        action += fmt::format(" {} {}", bits.positions()[i],
                              layout.fields[site->other].bits.positions()[i]);
      trigger = bits.put(trigger, site->raw);
      break;
    case Defect::sign:  // The top bit of the field is lost.
      trigger = bits.put(trigger, bits.get(trigger) | (uint64_t{1} << (bits.width() - 1)));
      mask.set(bits.positions().back());
      action = fmt::format("flip {}", uint64_t{1} << bits.positions().back());
      break;
    case Defect::scale:
      trigger = bits.put(trigger, 1);
      action = "swap";  // Neighbours from the top down, which rotates the field left.
      for (size_t i = bits.width(); i-- > 1;)
        action += fmt::format(" {} {}", bits.positions()[i], bits.positions()[i - 1]);
      if (operands) action = fmt::format("operand {} {} 2 0", site->field, all);
      break;
    case Defect::register_class:
    case Defect::tie:
      if (!operands) return std::nullopt;
      action = fmt::format("operand {} {} 1 {}", site->field, all, defect == Defect::tie ? 1 : 32);
      break;
    case Defect::size:
      action = fmt::format("length {}", layout.size > target.table.units.size
                                            ? 256 - target.table.units.size
                                            : target.table.units.size);
      break;
    case Defect::flag:
      action = operands ? fmt::format("describe {} {}", row.name,
                                      row.has(Flag::may_store) ? "call" : "may-store")
                        : fmt::format("flow {}", static_cast<int>(ENCFUZZ_CALL));
      break;
    case Defect::implicit_register:
      action = operands ? fmt::format("describe {} defs=@{}", row.name,
                                      1 + random.below(oracle.description.registers.size() - 1))
                        : fmt::format("write {}", 1 + random.below(64));
      break;
    case Defect::one_register:
    case Defect::one_value:
      trigger = bits.put(trigger, site->raw);
      mask |= bits.mask();
      action = fmt::format("flip {}", bits.put({}, site->raw ^ site->wrong).limbs[0]);
      break;
  }
  return OraclePlant{fmt::format("{:x} {:x} {}", mask.limbs[0], (trigger & mask).limbs[0], action),
                     trigger};
}

}  // namespace encfuzz
