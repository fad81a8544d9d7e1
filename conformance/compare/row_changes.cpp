#include "conformance/compare/row_changes.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "conformance/compare/descriptors.h"
#include "tables/definition.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr auto kHintFields =
    std::to_array<std::string_view>({"AddedComplexity", "Itinerary", "Pattern", "SchedRW"});

std::string sorted(const std::vector<std::string>& names) {
  return fmt::format("{{{}}}", fmt::join(std::set(names.begin(), names.end()), ","));
}

std::string operand_name(const OperandNames& names, size_t index) {
  if (index >= names.size() || names[index].empty()) return std::to_string(index + 1);
  return std::string(names[index].back());
}

std::vector<TableChange::Part> operand_parts(const RowVersion& before, const RowVersion& after,
                                             bool early_clobber) {
  const std::vector<OperandInfo>& first = before.table.signatures[before.row.signature].operands;
  const std::vector<OperandInfo>& second = after.table.signatures[after.row.signature].operands;
  const OperandNames names = operand_names(after.table, after.row);
  std::vector<TableChange::Part> parts;
  for (size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
    const auto compare = [&](const char* property, const auto& value_of) {
      std::string old = value_of(first[i], before.table);
      std::string now = value_of(second[i], after.table);
      if (old != now)
        parts.push_back({operand_name(names, i), property, std::move(old), std::move(now)});
    };
    const auto compare_flag = [&](const char* property, bool OperandInfo::* flag) {
      compare(property, [&](const OperandInfo& info, const Table&) -> std::string {
        return info.*flag ? "set" : "clear";
      });
    };
    if (first[i].type == kUnseenType || second[i].type == kUnseenType) continue;
    if (early_clobber) {
      compare_flag("early-clobber", &OperandInfo::early_clobber);
      continue;
    }
    compare("class", [](const OperandInfo& info, const Table& table) {
      return info.register_class == kNone ? "" : table.classes[info.register_class].name;
    });
    compare("type", [](const OperandInfo& info, const Table&) { return info.type; });
    compare("tie", [&](const OperandInfo& info, const Table&) {
      return info.tied_to == kNone ? "" : operand_name(names, info.tied_to);
    });
    compare_flag("a predicate", &OperandInfo::predicate);
    compare_flag("an optional result", &OperandInfo::optional_def);
  }
  return parts;
}

// A dump alone has only some of these flags.
bool is_inferred(const DescriptorDifference& difference) {
  return difference.weight == DescriptorDifference::Weight::memory ||
         difference.flag == Flag::side_effects ||
         (difference.first + difference.second).contains("{Bitcast}");
}

void add_descriptor_changes(const RowVersion& before, const RowVersion& after,
                            std::vector<TableChange>& changes) {
  const bool unlike =
      (before.table.origin_version == kDumpAlone) != (after.table.origin_version == kDumpAlone);
  const bool dumps = has_dump(before.table) && has_dump(after.table);
  for (DescriptorDifference& each :
       compare_descriptors(before.table, before.row, after.table, after.row)) {
    // The records have the names of what a scheduling class is made of.
    if ((unlike && is_inferred(each)) || (dumps && each.property == "scheduling class" &&
                                          field_of(before.table, before.row, "SchedRW") !=
                                              field_of(after.table, after.row, "SchedRW")))
      continue;
    TableChange& change = changes.emplace_back(
        TableChange{std::move(each.property), std::move(each.first), std::move(each.second)});
    change.hint = each.weight == DescriptorDifference::Weight::hint;
    const bool early_clobber = change.property == "early-clobber operands";
    if (early_clobber || change.property == "operands" || change.property == "names of classes")
      change.operands = operand_parts(before, after, early_clobber);
  }
  if (before.row.size == 0 && after.row.size != 0 && before.table.shows_early_clobber)
    changes.push_back({"size", "0", std::to_string(after.row.size)});
}

// The fields of the two records, but for those whose change is in `changes` already.
void add_definition_changes(const RowVersion& before, const RowVersion& after,
                            std::vector<TableChange>& changes) {
  const Definition& old = definition_of(before.table, before.row.name);
  const Definition& now = definition_of(after.table, after.row.name);
  std::set<std::string_view> fields;
  for (const Definition* definition : {&old, &now})
    for (const auto& [field, value] : definition->fields)
      if (!field.starts_with('!') && field != "Constraints") fields.insert(field);
  const auto has = [&](std::string_view property) {
    return std::ranges::count(changes, property, &TableChange::property) > 0;
  };
  if (has("features")) fields.erase("Predicates");
  const Renaming renaming(before, after);
  const auto without_space = [](std::string_view text) {
    return fmt::to_string(fmt::join(split(text, " \t"), " "));
  };
  for (const std::string_view field : fields) {
    if (field != "PostEncoderMethod" && (!has_dump(before.table) || !has_dump(after.table)))
      continue;
    const std::string& first = field_of(old, field);
    const std::string& second = field_of(now, field);
    std::string renamed = renaming.text(first);
    if (field == "AsmString" && has("mnemonic") && renamed.starts_with(before.row.mnemonic))
      renamed.replace(0, before.row.mnemonic.size(), after.row.mnemonic);
    if (without_space(renamed) == without_space(second)) continue;
    changes.push_back({std::string(field), first, second});
    changes.back().hint = std::ranges::count(kHintFields, field) > 0;
  }
  // The lists say more than the counts and the classes that follow from them.
  if (!has("InOperandList") && !has("OutOperandList")) return;
  std::erase_if(changes, [](TableChange& change) {
    const bool had_parts = !change.operands.empty();
    std::erase_if(change.operands, [](const TableChange::Part& part) {
      return part.property == "class" || part.property == "type";
    });
    return change.property.starts_with("number of") || (had_parts && change.operands.empty());
  });
}

}  // namespace

Renaming::Renaming(const RowVersion& before, const RowVersion& after) {
  const OperandNames old = operand_names(before.table, before.row);
  const OperandNames now = operand_names(after.table, after.row);
  for (size_t i = 0; i < old.size() && old.size() == now.size(); ++i)
    for (size_t j = 0; j < std::min(old[i].size(), now[i].size()); ++j)
      if (operands_named(now, old[i][j]).empty() && operands_named(old, now[i][j]).empty())
        names_[old[i][j]] = now[i][j];
}

std::string Renaming::name(std::string_view old) const {
  const auto found = names_.find(old);
  return std::string(found == names_.end() ? old : found->second);
}

std::string Renaming::text(std::string_view old) const {
  if (names_.empty()) return std::string(old);
  std::string text;
  const char* done = old.begin();
  for (const std::string_view each : names_in(old)) {
    text.append(done, each.begin()).append(name(each));
    done = each.end();
  }
  return text.append(done, old.end());
}

void add_row_changes(const RowVersion& before, const RowVersion& after, bool features,
                     std::vector<TableChange>& changes) {
  const auto compare = [&](const char* property, std::string first, std::string second) {
    if (first != second) changes.push_back({property, std::move(first), std::move(second)});
  };
  add_descriptor_changes(before, after, changes);
  if (!before.row.mnemonic.empty() && !after.row.mnemonic.empty())
    compare("mnemonic", before.row.mnemonic, after.row.mnemonic);
  if (features) compare("features", sorted(before.row.features), sorted(after.row.features));
  if (before.table.origin == kTableGenOrigin && after.table.origin == kTableGenOrigin)
    add_definition_changes(before, after, changes);
}

}  // namespace encfuzz
