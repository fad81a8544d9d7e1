#include "conformance/compare/descriptors.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "tables/format/table_writer.h"

namespace encfuzz {
namespace {

using Weight = DescriptorDifference::Weight;

Weight weight_of(Flag flag) {
  switch (flag) {
    case Flag::may_load:
    case Flag::may_store:
      return Weight::memory;
    case Flag::barrier:
    case Flag::terminator:
    case Flag::compare:
    case Flag::predicable:
    case Flag::side_effects:
      return Weight::hint;
    default:
      return Weight::meaning;
  }
}

struct Declared {
  std::string class_name(const OperandInfo& info) const {
    return info.register_class == kNone ? "" : table.classes[info.register_class].name;
  }

  bool has_class(const std::string& name) const {
    return std::ranges::count(table.classes, name, &RegisterClass::name) > 0;
  }

  const Signature& signature() const { return table.signatures[row.signature]; }

  std::string operands() const {
    std::vector<std::string> words;
    words.reserve(signature().operands.size());
    for (OperandInfo info : signature().operands) {
      info.early_clobber = false;
      words.push_back(format_operand_info(info, table));
    }
    return fmt::to_string(fmt::join(words, " "));
  }

  // By their places from 1. Nothing if an excerpt hides some operand.
  std::optional<std::string> early_clobbers() const {
    std::vector<size_t> places;
    for (size_t i = 0; i < signature().operands.size(); ++i) {
      if (!table.shows_early_clobber || signature().operands[i].type == kUnseenType) return {};
      if (signature().operands[i].early_clobber) places.push_back(i + 1);
    }
    return fmt::format("{{{}}}", fmt::join(places, ","));
  }

  const std::string& unseen(bool defs) const { return defs ? row.unseen_defs : row.unseen_uses; }

  std::set<std::string_view> implicit(bool defs) const {
    std::set<std::string_view> names;
    for (const RegisterId id : defs ? row.implicit_defs : row.implicit_uses)
      names.insert(table.registers.name(id));
    return names;
  }

  bool has_implicit(bool defs) const { return !unseen(defs).empty() || !implicit(defs).empty(); }

  std::string implicit_text(bool defs) const {
    return unseen(defs).empty() ? fmt::format("{{{}}}", fmt::join(implicit(defs), ","))
                                : unseen(defs);
  }

  const Table& table;
  const Row& row;
};

// An oracle numbers a target's own operand types, and TableGen names them.
bool same_type(std::string_view a, std::string_view b) {
  return a == b || (a.starts_with("target") && b.starts_with("target") &&
                    a.starts_with("target_") != b.starts_with("target_"));
}

std::optional<Weight> compare_operands(const Declared& first, const Declared& second) {
  std::optional<Weight> weight;
  for (size_t i = 0; i < first.signature().operands.size(); ++i) {
    const OperandInfo& a = first.signature().operands[i];
    const OperandInfo& b = second.signature().operands[i];
    if (a.type == kUnseenType || b.type == kUnseenType) continue;
    if (!same_type(a.type, b.type) || a.tied_to != b.tied_to || a.predicate != b.predicate ||
        a.optional_def != b.optional_def)
      return Weight::meaning;
    const std::string ours = first.class_name(a);
    if (ours == second.class_name(b)) continue;
    // TableGen may name a class that stands for another in each mode, which no oracle has.
    if (ours.empty() || second.has_class(ours) ||
        !first.table.classes[a.register_class].members.empty())
      return Weight::meaning;
    weight = Weight::hint;
  }
  return weight;
}

bool same_implicit(const Declared& first, const Declared& second, bool defs) {
  if (first.unseen(defs).empty() && second.unseen(defs).empty())
    return first.implicit(defs) == second.implicit(defs);
  if (&first.table == &second.table && !first.unseen(defs).empty() && !second.unseen(defs).empty())
    return first.unseen(defs) == second.unseen(defs);
  return first.has_implicit(defs) == second.has_implicit(defs);
}

void compare_hints(const Hints& a, const Hints& b, std::vector<DescriptorDifference>& found) {
  if (a.flags && b.flags && a.flags != b.flags) {
    const auto only = [](uint32_t flags, uint32_t others) {
      return fmt::format("{{{}}}", fmt::join(hint_names(flags & ~others), ","));
    };
    found.push_back({Weight::hint, "code-generation hints", only(*a.flags, *b.flags),
                     only(*b.flags, *a.flags)});
  }
  if (a.scheduling_class && b.scheduling_class && a.scheduling_class != b.scheduling_class)
    found.push_back({Weight::hint, "scheduling class", std::to_string(*a.scheduling_class),
                     std::to_string(*b.scheduling_class)});
  if (a.target_flags && b.target_flags && a.target_flags != b.target_flags)
    found.push_back({Weight::hint, "TSFlags", fmt::format("{:#x}", *a.target_flags),
                     fmt::format("{:#x}", *b.target_flags)});
}

// Whether the real opcode has some of the pseudo's registers, and nothing in place of the others.
bool lacks_implicit(const Declared& real, const Declared& pseudo, bool defs) {
  if (!real.unseen(defs).empty()) return false;
  if (!pseudo.unseen(defs).empty()) return !real.has_implicit(defs);
  return real.implicit(defs).size() < pseudo.implicit(defs).size();
}

// Whether `name` is `base` with one more word.
bool is_variant(std::string_view name, std::string_view base) {
  if (name.size() <= base.size()) return false;
  const size_t shared = std::ranges::mismatch(name, base).in2 - base.begin();
  const size_t at = shared == base.size() ? shared : base.rfind('_', shared);
  const size_t extra = name.size() - base.size();
  return at != std::string_view::npos && name[at] == '_' &&
         !name.substr(at + 1, extra - 1).contains('_') &&
         name.substr(at + extra) == base.substr(at);
}

std::vector<Difference> differences_from(const Table& table, const Row& real, const Row& pseudo) {
  std::vector<Difference> found;
  for (const DescriptorDifference& each : compare_descriptors(table, real, table, pseudo)) {
    if (each.flag == Flag::pseudo || (each.property == "size" && pseudo.size == 0)) continue;
    Difference& difference = found.emplace_back(Difference{
        .sort = Sort::pseudo_property,
        .place = {.name = each.weight == Weight::memory ? "memory flags" : each.property},
        .expected = {.datum = Datum::of(each.second), .opcode = pseudo.name},
        .actual = {.datum = Datum::of(each.first), .opcode = real.name, .operands = each.property},
        .allowance = each.weight == Weight::hint ? Allowance::hint : Allowance::none});
    if (each.property != kImplicitUses && each.property != kImplicitDefs) continue;
    // A real opcode may add to its pseudo's registers, or narrow them as one mode has them.
    if (lacks_implicit({table, real}, {table, pseudo}, each.property == kImplicitDefs)) {
      difference.sort = Sort::pseudo_registers;
      difference.relation = Relation::missing;
      difference.place.field = each.second;
    } else {
      difference.allowance = Allowance::hint;
    }
  }
  return found;
}

}  // namespace

bool shows_operands(const Signature& signature) {
  return std::ranges::count(signature.operands, kUnseenType, &OperandInfo::type) == 0;
}

std::vector<DescriptorDifference> compare_descriptors(const Table& first_table, const Row& first,
                                                      const Table& second_table,
                                                      const Row& second) {
  std::vector<DescriptorDifference> found;
  if (first.signature == kNone || second.signature == kNone) return found;
  const Declared a{first_table, first};
  const Declared b{second_table, second};
  const auto compare_counts = [&](const char* property, size_t ours, size_t theirs) {
    if (ours != theirs)
      found.push_back({Weight::meaning, property, std::to_string(ours), std::to_string(theirs)});
    return ours == theirs;
  };
  if (first.size != 0) compare_counts("size", first.size, second.size);
  compare_counts("number of results", a.signature().defs, b.signature().defs);
  if (compare_counts("number of operands", a.signature().operands.size(),
                     b.signature().operands.size()))
    if (const auto weight = compare_operands(a, b))
      found.push_back({*weight, *weight == Weight::hint ? "names of classes" : "operands",
                       a.operands(), b.operands()});
  // Only a pseudo meets the register allocator, so its real opcode need not agree.
  if (const auto ours = a.early_clobbers(), theirs = b.early_clobbers();
      ours && theirs && ours != theirs && &first_table != &second_table)
    found.push_back({Weight::meaning, "early-clobber operands", *ours, *theirs});
  for (const bool defs : {false, true})
    if (!same_implicit(a, b, defs))
      found.push_back({Weight::meaning, std::string(defs ? kImplicitDefs : kImplicitUses),
                       a.implicit_text(defs), b.implicit_text(defs)});
  for (size_t index = 0; index < kFlagNames.size(); ++index)
    if (const auto flag = static_cast<Flag>(index); first.has(flag) != second.has(flag))
      found.push_back({weight_of(flag), std::string(kFlagNames[index]),
                       first.has(flag) ? "set" : "clear", second.has(flag) ? "set" : "clear",
                       flag});
  compare_hints(first.hints, second.hints, found);
  return found;
}

std::vector<Difference> compare_with_pseudo(const Table& table, const Row& real,
                                            const Row& pseudo) {
  const auto is_sound = [](const std::vector<Difference>& found) {
    return std::ranges::count(found, Allowance::none, &Difference::allowance) == 0;
  };
  std::vector<Difference> found = differences_from(table, real, pseudo);
  if (is_sound(found)) return found;
  for (const Row& other : table.rows)
    if (other.has(Flag::pseudo) && is_variant(other.name, pseudo.name))
      if (auto fewer = differences_from(table, real, other); is_sound(fewer)) return fewer;
  return found;
}

}  // namespace encfuzz
