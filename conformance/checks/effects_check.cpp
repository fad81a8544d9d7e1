#include "conformance/checks/effects_check.h"

#include <algorithm>

#include "conformance/checks/checks.h"
#include "conformance/text/tokens.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

// The reference's name for a register, by a dialect's list; empty if it has none.
std::string rename(const Dialect& dialect, const std::string& name) {
  if (const auto exact = dialect.registers.find(name); exact != dialect.registers.end())
    return exact->second;
  const auto numbered = dialect.registers.find(without_numbers(name));
  const size_t digits = name.find_first_of("0123456789");
  if (numbered == dialect.registers.end() || digits == std::string::npos) return "";
  const auto [before, after] = cut(numbered->second, "#");
  return fmt::format("{}{}{}", before, name.substr(digits), after);
}

std::span<const uint16_t> accesses_of(const Item& item, bool written) {
  return written ? std::span(item.writes, item.write_count)
                 : std::span(item.reads, item.read_count);
}

}  // namespace

std::string_view flow_of(const Item& item) {
  // A call or a return may or may not count as a branch as well.
  if ((item.effects & ENCFUZZ_CALL) != 0) return "a call";
  if ((item.effects & ENCFUZZ_RETURN) != 0) return "a return";
  return (item.effects & ENCFUZZ_BRANCH) != 0 ? "a branch" : "no branch";
}

std::string_view memory_access_of(const Item& item) {
  const bool loads = (item.effects & ENCFUZZ_LOADS) != 0;
  if ((item.effects & ENCFUZZ_STORES) != 0) return loads ? "read and written" : "written";
  return loads ? "read" : "untouched";
}

void append_accesses(const Party& party, const Item& item, std::string& text) {
  for (const bool written : {false, true}) {
    text += written ? ", writes" : "reads";
    for (const uint16_t id : accesses_of(item, written))
      text.append(" ").append(party.description.registers.name(id));
    if (accesses_of(item, written).empty()) text += " nothing";
  }
}

EffectsCheck::Register EffectsCheck::resolve(RegisterId id,
                                             const std::vector<const Dialect*>& dialects) const {
  const Table& description = reference_->description;
  const auto parts = description.parts.find(id);
  Register resolved{parts == description.parts.end() ? std::vector{id} : parts->second};
  for (const Dialect* dialect : dialects)
    if (std::erase_if(resolved.parts, [&](RegisterId part) {
          return matches_any_glob(dialect->ignored_registers, description.registers.name(part));
        }) > 0)
      resolved.dialect = dialect - target_->rules.dialects.data();
  return resolved;
}

EffectsCheck::EffectsCheck(const Target& target, const Party& reference, const Party& party,
                           std::span<uint64_t> hits)
    : target_(&target), reference_(&reference), hits_(hits) {
  std::vector<const Dialect*> dialects;
  for (const Dialect& dialect : target.rules.dialects)
    if (allows(dialect.oracles, party.series)) dialects.push_back(&dialect);
  const Registers& known = reference.description.registers;
  for (RegisterId id = 0; id < known.size(); ++id)
    expected_registers_.push_back(resolve(id, dialects));

  // A register that the reference has no name for has no parts, and is not checked.
  for (RegisterId own = 0; own < party.description.registers.size(); ++own) {
    const std::string& name = party.description.registers.name(own);
    RegisterId id = known.find(name) != kNone ? known.find(name) : known.find(upper_case(name));
    uint32_t renamer = kNone;
    for (const Dialect* dialect : dialects) {
      if (const RegisterId renamed = known.find(rename(*dialect, name)); renamed != kNone) {
        id = renamed;
        renamer = dialect - target.rules.dialects.data();
      }
    }
    their_registers_.push_back(id == kNone || id == kNoRegister ? Register{}
                                                                : expected_registers_[id]);
    if (renamer != kNone) their_registers_.back().dialect = renamer;
  }
}

// Where the reference has the register: as which sort of operand, or by name if it is implicit.
std::string EffectsCheck::role_of(const Item& item, RegisterId part, bool written,
                                  bool missing) const {
  const Table& description = reference_->description;
  const Row& row = description.rows[item.opcode];
  const auto has_part = [&](RegisterId id) {
    return contains(expected_registers_[id].parts, part);
  };
  const auto implicit = [&](bool defs) -> std::string {
    const std::vector<RegisterId>& ids = defs ? row.implicit_defs : row.implicit_uses;
    const auto id = std::ranges::find_if(ids, has_part);
    return id == ids.end() ? "" : description.registers.name(*id);
  };
  // A register that is added has its place among the other accesses, if it has any.
  if (std::string name = implicit(written == missing); !name.empty()) return name;
  for (size_t i = 0; i < item.operand_count && row.signature != kNone; ++i) {
    if (item.operands[i].kind != ENCFUZZ_REGISTER || !has_part(item.operands[i].value)) continue;
    const std::vector<OperandInfo>& declared = description.signatures[row.signature].operands;
    if (row.has(Flag::variadic) && i + 1 >= declared.size()) return "list";
    if (i < declared.size() && declared[i].predicate && !written) return "predicate";
    if (i < declared.size() && declared[i].optional_def) return "optional result";
    if (i >= declared.size() || !declared[i].predicate) return "operand";
  }
  return "other register";
}

void EffectsCheck::gather(const Item& item, const std::vector<Register>& registers,
                          Accesses& accesses) {
  for (const bool written : {false, true}) {
    std::vector<RegisterId>& parts = accesses[written ? 1 : 0];
    parts.clear();
    for (const uint16_t id : accesses_of(item, written)) {
      parts.insert(parts.end(), registers[id].parts.begin(), registers[id].parts.end());
      if (registers[id].dialect != kNone) ++hits_[registers[id].dialect];
    }
  }
}

// Whether a register has two roles by chance, in which case one access could hide the lack of
// another.
bool EffectsCheck::has_coinciding_registers(const Item& item) {
  const Row& row = reference_->description.rows[item.opcode];
  if (row.signature == kNone) return false;
  const auto& declared = reference_->description.signatures[row.signature].operands;
  seen_.clear();
  for (const std::vector<RegisterId>* ids : {&row.implicit_uses, &row.implicit_defs})
    for (const RegisterId id : *ids)
      std::ranges::copy(expected_registers_[id].parts, std::back_inserter(seen_));
  for (size_t i = 0; i < item.operand_count; ++i) {
    if (item.operands[i].kind != ENCFUZZ_REGISTER || item.operands[i].value == kNoRegister ||
        (i < declared.size() &&
         (declared[i].tied_to != kNone || declared[i].predicate || declared[i].optional_def)))
      continue;
    for (const RegisterId part : expected_registers_[item.operands[i].value].parts) {
      if (contains(seen_, part)) return true;
      seen_.push_back(part);
    }
  }
  return false;
}

void EffectsCheck::compare_registers(Batch& batch, size_t party, size_t index) {
  const Item& expected = batch.decoded(batch.panel.reference, index);
  const Item& theirs = batch.decoded(party, index);
  gather(expected, expected_registers_, expected_);
  gather(theirs, their_registers_, theirs_);

  const size_t first = batch.mismatches.size();
  const auto report = [&](std::string role, std::string_view shape, bool missing) {
    if (std::ranges::any_of(std::span(batch.mismatches).subspan(first), [&](const Mismatch& other) {
          return other.operand == role && other.shape == shape;
        }))
      return;
    detail_.assign(in_quotes(theirs.text)).append(" ");
    append_accesses(batch.party(party), theirs, detail_);
    batch.report(index, {.kind = Kind::effects,
                         .party = party,
                         .stage = "effects",
                         .operand = std::move(role),
                         .shape = std::string(shape),
                         .detail = detail_,
                         .blame = missing ? Blame::party : Blame::party_and_reference,
                         .evidence = missing ? "a compiler relies on the reference's descriptor"
                                             : "descriptors leave some accesses out"});
  };
  for (const size_t side : {0, 1}) {
    const bool written = side == 1;
    for (const RegisterId part : expected_[side]) {
      if (contains(theirs_[side], part)) continue;
      std::string role = role_of(expected, part, written, true);
      std::string_view shape = written ? "misses a write" : "misses a read";
      if (!contains(theirs_[1 - side], part)) {
        if (role == "operand" || role == "list") shape = "reports no access at all";
      } else if (!contains(expected_[1 - side], part)) {
        shape = written ? "has a written register as read" : "has a read register as written";
      }
      report(std::move(role), shape, true);
    }
    for (const RegisterId part : theirs_[side])
      if (!contains(expected_[side], part) &&
          (!contains(expected_[1 - side], part) || contains(theirs_[1 - side], part)))
        report(role_of(expected, part, written, false), written ? "adds a write" : "adds a read",
               false);
  }
}

void EffectsCheck::run(Batch& batch, size_t party) {
  std::vector<bool> differs(batch.cases.size());
  for (const Mismatch& mismatch : batch.mismatches)
    if (mismatch.party == party && mismatch.stage == "decode" && mismatch.kind != Kind::descriptor)
      differs[mismatch.index] = true;

  for (size_t i = 0; i < batch.cases.size(); ++i) {
    const Item& expected = batch.decoded(batch.panel.reference, i);
    const Item& theirs = batch.decoded(party, i);
    const unsigned known = expected.effects & theirs.effects;
    if (!is_valid(expected) || !is_valid(theirs) || differs[i] ||
        (known & (ENCFUZZ_KNOWS_REGISTERS | ENCFUZZ_KNOWS_FLOW | ENCFUZZ_KNOWS_MEMORY)) == 0)
      continue;
    for (const size_t side : {party, size_t{batch.panel.reference}})
      batch.ran(i, side, Kind::effects);
    if ((known & ENCFUZZ_KNOWS_REGISTERS) != 0 &&
        (batch.cases[i].whole_row || !has_coinciding_registers(expected)))
      compare_registers(batch, party, i);
    if ((known & ENCFUZZ_KNOWS_FLOW) != 0 && flow_of(expected) != flow_of(theirs))
      batch.report(i, {.kind = Kind::effects,
                       .party = party,
                       .stage = "flow",
                       .shape = fmt::format("has {} for {}", flow_of(theirs), flow_of(expected)),
                       .detail = in_quotes(theirs.text),
                       .blame = Blame::party_and_reference,
                       .evidence = "nothing singles out either"});
    if ((known & ENCFUZZ_KNOWS_MEMORY) != 0 &&
        memory_access_of(expected) != memory_access_of(theirs))
      batch.report(i, {.kind = Kind::effects,
                       .party = party,
                       .stage = "memory",
                       .shape = fmt::format("has {} memory as {}", memory_access_of(expected),
                                            memory_access_of(theirs)),
                       .detail = in_quotes(theirs.text),
                       .evidence = "a compiler relies on the reference's descriptor"});
  }
}

}  // namespace encfuzz
