// Joins an oracle to the target's table, by the names of opcodes and registers.
#include "conformance/observe/oracles.h"
#include "oracle/qemu/emulator.h"
#include "tables/row_pairs.h"

namespace encfuzz {
namespace {

std::vector<RegisterId> join_by_name(const Registers& from, const Registers& to) {
  std::vector<RegisterId> ids;
  ids.reserve(from.size());
  for (RegisterId id = 0; id < from.size(); ++id) ids.push_back(to.find(from.name(id)));
  return ids;
}

std::vector<uint32_t> reversed(const std::vector<uint32_t>& pairs, size_t size) {
  std::vector<uint32_t> ids(size, kNone);
  for (uint32_t id = 0; id < pairs.size(); ++id)
    if (pairs[id] != kNoRow) ids[pairs[id]] = id;
  return ids;
}

}  // namespace

OracleFacts::OracleFacts(Identity identity, Oracle& oracle, Table its_description,
                         const Target& target)
    : Identity(std::move(identity)),
      abilities(oracle.abilities()),
      is_origin(series() == target.origin().series()),
      is_older(product == target.table.origin &&
               is_earlier_release(version, target.table.origin_version)),
      machine(oracle.as_emulator() != nullptr ? oracle.as_emulator()->machine() : nullptr),
      description(std::move(its_description)),
      row_of_opcode(pair_rows(description, target.table)),
      opcode_of_row(reversed(row_of_opcode, target.table.rows.size())),
      table_register(join_by_name(description.registers, target.table.registers)),
      own_register(join_by_name(target.table.registers, description.registers)) {
  const Registers& registers = description.registers;
  std::vector<std::pair<RegisterId, RegisterId>> copies;
  for (RegisterId id = 0; id < registers.size(); ++id) {
    const std::string_view full = registers.name(id);
    for (const std::string& suffix : target.profile.register_suffixes)
      if (full.ends_with(suffix))
        if (const RegisterId original = registers.find(full.substr(0, full.size() - suffix.size()));
            original != kNone)
          copies.emplace_back(id, original);
  }
  for (const RegisterClass& each : description.classes) {
    std::vector<bool>& members = class_members_.emplace_back(registers.size());
    for (const RegisterId id : each.members) members[id] = true;
    for (const auto& [copy, original] : copies)
      if (members[original]) members[copy] = true;
  }
}

Operands OracleFacts::table_operands(const Item& item) const {
  Operands operands = operands_of(item);
  for (size_t i = 0; i < operands.size(); ++i)
    if (operands[i].is_reg()) operands[i].number = table_register[operands[i].number];
  return operands;
}

bool OracleFacts::has_operands(const Item& item, const Operands& operands) const {
  if (item.operand_count != operands.size()) return false;
  bool same = true;
  for (size_t i = 0; i < operands.size(); ++i) {
    Value value = operand_of(item, i);
    const RegisterId id = table_register[value.is_reg() ? value.number : kNoRegister];
    value.number = value.is_reg() ? id : value.number;
    same &= same_operand(value, operands[i]);
  }
  return same;
}

std::optional<Operands> OracleFacts::own_operands(Operands operands) const {
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!operands[i].is_reg()) continue;
    operands[i].number = own_register[operands[i].number];
    if (operands[i].number == kNone) return std::nullopt;
  }
  return operands;
}

}  // namespace encfuzz
