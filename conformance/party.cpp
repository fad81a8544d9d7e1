#include "conformance/party.h"

#include <utility>

#include "tables/text.h"

namespace encfuzz {
namespace {

std::string series_of(std::string_view name, std::string_view version) {
  return fmt::format("{}-{}", name, cut(version, ".").first);
}

std::vector<RegisterId> join_by_name(const Registers& from, const Registers& to) {
  std::vector<RegisterId> ids;
  ids.reserve(from.size());
  for (RegisterId id = 0; id < from.size(); ++id) ids.push_back(to.find(from.name(id)));
  return ids;
}

std::vector<uint32_t> join_by_name(const Table& from, const Table& to) {
  std::vector<uint32_t> ids;
  ids.reserve(from.rows.size());
  for (const Row& row : from.rows) ids.push_back(to.row_index.find(row.name));
  return ids;
}

}  // namespace

Party::Party(std::string its_label, const Oracle& oracle, Table its_description,
             const Target& target)
    : label(std::move(its_label)),
      name(oracle.name()),
      version(oracle.version()),
      series(series_of(name, version)),
      is_origin(series == series_of(target.table.origin, target.table.origin_version)),
      description(std::move(its_description)),
      row_of_opcode(join_by_name(description, target.table)),
      opcode_of_row(join_by_name(target.table, description)),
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

bool Party::is_older_than(std::string_view oracle, std::string_view other_version) const {
  const auto major = [](std::string_view text) { return parse_integer(cut(text, ".").first); };
  return name == oracle && major(version) && major(version) < major(other_version);
}

Operands Party::table_operands(const Item& item) const {
  Operands operands = operands_of(item);
  for (size_t i = 0; i < operands.size(); ++i)
    if (operands[i].is_reg()) operands[i].number = table_register[operands[i].number];
  return operands;
}

bool Party::has_operands(const Item& item, const Operands& operands) const {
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

std::optional<Operands> Party::own_operands(Operands operands) const {
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!operands[i].is_reg()) continue;
    operands[i].number = own_register[operands[i].number];
    if (operands[i].number == kNone) return std::nullopt;
  }
  return operands;
}

bool Party::in_class(uint32_t register_class, RegisterId id) const {
  return class_members_[register_class][id];
}

}  // namespace encfuzz
