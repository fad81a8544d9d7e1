// Compares what two builds say of their opcodes and register classes.
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "conformance/compare/builds.h"
#include "conformance/compare/table_diff.h"

namespace encfuzz {

BuildComparer::BuildComparer(const Target& target, const Oracles& oracles) {
  const Table& before = oracles[kBase].description;
  const Table& after = oracles[kNew].description;
  for (const Row& row : before.rows) new_opcode_.push_back(after.row_index.find(row.name));
  for (RegisterId id = 0; id < before.registers.size(); ++id)
    new_register_.push_back(after.registers.find(before.registers.name(id)));
  redescribed_.resize(before.rows.size());
  if (!before.rows.empty() && !after.rows.empty()) compare_descriptions(target, before, after);
}

void BuildComparer::compare_descriptions(const Target& target, const Table& before,
                                         const Table& after) {
  const auto add = [&](Turn turn, const std::string& opcode, std::string place, std::string was,
                       std::string is) {
    Case source{.row = target.table.row_index.find(opcode), .seeded = false};
    uint8_t length = 0;
    if (source.row != kNoRow && !target.table.rows[source.row].forms.empty()) {
      source.input.bytes = target.plain_encoding(source.row);
      length = target.decoder.decode(source.input.bytes).length;
    }
    described_.push_back({.turn = turn,
                          .place = std::move(place),
                          .before = std::move(was),
                          .after = std::move(is),
                          .source = std::move(source),
                          .length = length,
                          .opcode = opcode});
  };
  const TableDiff diff = diff_tables(before, after);
  for (const RecordLabel& row : diff.added)
    add(Turn::opcode_added, row.name(), "", "no such opcode", row.name());
  for (const RecordLabel& row : diff.removed)
    add(Turn::opcode_removed, row.name(), "", row.name(), "no such opcode");
  std::vector<bool> changed(after.rows.size());
  for (const TableChange& change : diff.changes) {
    const std::string& name = change.subject.name();
    add(change.hint ? Turn::hint : Turn::descriptor, name, change.property, change.before,
        change.after);
    if (const RowId row = after.row_index.find(name); row != kNoRow && !change.hint &&
                                                      change.property != "features" &&
                                                      change.property != "mnemonic")
      changed[row] = true;
  }
  for (RowId row = 0; row < diff.pairs.size(); ++row)
    redescribed_[row] = diff.pairs[row] != kNoRow && changed[diff.pairs[row]];

  const auto members = [](const Table& table, const RegisterClass& each) {
    std::set<std::string_view> names;
    for (const RegisterId id : each.members) names.insert(table.registers.name(id));
    return fmt::format("{{{}}}", fmt::join(names, ","));
  };
  for (const RegisterClass& each : before.classes)
    if (const auto other = std::ranges::find(after.classes, each.name, &RegisterClass::name);
        other != after.classes.end() && members(before, each) != members(after, *other))
      add(Turn::descriptor, "(" + each.name + ")", "members of a register class",
          members(before, each), members(after, *other));
}

}  // namespace encfuzz
