#include "conformance/compare/claims.h"

#include <algorithm>

#include "tables/definition.h"

namespace encfuzz {

Claims claims_of(const Item& item, std::span<const RegisterId> registers) {
  const auto has = [&](unsigned bits) { return (item.effects & bits) != 0; };
  Claims claims{has(ENCFUZZ_KNOWS_REGISTERS), has(ENCFUZZ_KNOWS_MEMORY),
                has(ENCFUZZ_KNOWS_FLOW),      has(ENCFUZZ_LOADS),
                has(ENCFUZZ_STORES),          has(ENCFUZZ_BRANCH | ENCFUZZ_CALL | ENCFUZZ_RETURN)};
  for (const uint16_t id : std::span(item.reads, item.read_count))
    if (registers[id] != kNone) claims.reads.push_back(registers[id]);
  for (const uint16_t id : std::span(item.writes, item.write_count))
    if (registers[id] != kNone) claims.writes.push_back(registers[id]);
  // The rest of a full list is unknown.
  claims.knows_registers &= std::max(item.read_count, item.write_count) < ENCFUZZ_MAX_EFFECTS;
  return claims;
}

Claims claims_of(const Table& table, const Row& row, const Operands& operands,
                 const Registers& known) {
  if (row.signature == kNone) return {};
  const Signature& signature = table.signatures[row.signature];
  const size_t declared = signature.operands.size();
  Claims claims{row.unseen_uses.empty() && row.unseen_defs.empty() &&
                    (operands.size() <= declared || row.has(Flag::variadic)),
                // TableGen infers these from patterns only after it has dumped the records.
                table.origin_version != kDumpAlone, true, row.has(Flag::may_load),
                row.has(Flag::may_store),
                row.has(Flag::branch) || row.has(Flag::indirect_branch) || row.has(Flag::call) ||
                    row.has(Flag::ret)};
  for (size_t i = 0; i < operands.size(); ++i) {
    const bool is_result = i < signature.defs ||
                           (i < declared && signature.operands[i].optional_def) ||
                           (row.has(Flag::variadic_defs) && i + 1 >= declared);
    if (operands[i].is_reg())
      (is_result ? claims.writes : claims.reads).push_back(operands[i].number);
  }
  for (const RegisterId id : row.implicit_uses)
    claims.reads.push_back(known.find(table.registers.name(id)));
  for (const RegisterId id : row.implicit_defs)
    claims.writes.push_back(known.find(table.registers.name(id)));
  if (std::erase(claims.reads, kNone) + std::erase(claims.writes, kNone) > 0)
    claims.knows_registers = false;
  return claims;
}

void apply_ties(const Table& table, const Row& row, std::span<const Field> fields,
                const Operands& operands, Claims& claims) {
  if (row.signature == kNone) return;
  const Signature& signature = table.signatures[row.signature];
  // A decoder may leave a tied source out, which is its fault and not the descriptor's.
  for (size_t source = 0; source < signature.operands.size(); ++source)
    if (const uint32_t result = signature.operands[source].tied_to;
        result < operands.size() && operands[result].is_reg() &&
        (source >= operands.size() || operands[source] != operands[result]))
      claims.reads.push_back(operands[result].number);
  const size_t count = std::min({signature.operands.size(), fields.size(), operands.size()});
  for (size_t result = 0; result < std::min<size_t>(signature.defs, count); ++result) {
    if (!operands[result].is_reg() || fields[result].bits.width() == 0 ||
        std::ranges::count(signature.operands, result, &OperandInfo::tied_to) > 0)
      continue;
    for (size_t source = signature.defs; source < count; ++source) {
      const auto read = std::ranges::find(claims.reads, operands[result].number);
      if (fields[source].bits != fields[result].bits || operands[source] != operands[result] ||
          read == claims.reads.end())
        continue;
      claims.untied.push_back(*read);
      claims.reads.erase(read);
    }
  }
}

SliceMap::SliceMap(const Machine& machine, const Table& description)
    : description_(&description), slices_(description.registers.size()) {
  for (const auto& [name, slices] : machine.slices) {
    if (const RegisterId id = description.registers.find(name); id != kNone) {
      named_.push_back(id);
      slices_[id] = slices;
    }
  }
}

std::span<const RegisterId> SliceMap::parts_of(const RegisterId& id) const {
  const auto parts = description_->parts.find(id);
  return parts == description_->parts.end() ? std::span(&id, 1) : std::span(parts->second);
}

// A tuple has the registers whose parts are all its own. Of several with the same parts, such as a
// register and its low half, it is only sure to have the narrowest.
std::vector<Machine::Slice> SliceMap::by_parts(RegisterId id) const {
  const std::span<const RegisterId> own = parts_of(id);
  std::map<std::pair<std::vector<RegisterId>, uint32_t>, UnitBits> narrowest;
  for (const RegisterId& named : named_) {
    const std::span<const RegisterId> parts = parts_of(named);
    if (!std::ranges::all_of(parts, [&](RegisterId part) { return contains(own, part); })) continue;
    for (const Machine::Slice& slice : of(named)) {
      UnitBits& bits = narrowest.try_emplace({{parts.begin(), parts.end()}, slice.unit}, slice.bits)
                           .first->second;
      std::ranges::transform(bits, slice.bits, bits.begin(), std::bit_and{});
    }
  }
  std::vector<Machine::Slice> slices;
  slices.reserve(narrowest.size());
  for (const auto& [key, bits] : narrowest) slices.push_back({key.second, bits});
  return slices;
}

std::span<const Machine::Slice> SliceMap::of(RegisterId id) const {
  std::optional<std::vector<Machine::Slice>>& slices = slices_[id];
  if (!slices) slices = by_parts(id);
  return *slices;
}

RegisterId SliceMap::find(std::span<const RegisterId> ids, uint32_t unit,
                          const UnitBits& bits) const {
  const auto found = std::ranges::find_if(ids, [&](RegisterId id) {
    return std::ranges::any_of(of(id), [&](const Machine::Slice& slice) {
      return slice.unit == unit && overlap(slice.bits, bits);
    });
  });
  return found == ids.end() ? kNone : *found;
}

}  // namespace encfuzz
