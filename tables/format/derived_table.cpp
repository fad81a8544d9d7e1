#include "tables/format/derived_table.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "tables/format/alike_rows.h"
#include "tables/format/table_reader.h"
#include "tables/format/table_writer.h"
#include "tables/format/value_text.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kDropsPerLine = 4;

std::string opening(const Table& table, const std::string& folder, bool with_errata) {
  return fmt::format("{}base {} table.tbl{}\n", format_heading(table, kDerivedFormatVersion),
                     escape_text(folder, true), with_errata ? " errata.tbl" : "");
}

std::string opening(const Table& table, const TableBase& base) {
  return opening(table, std::filesystem::absolute(base.folder), false);
}

std::string format_drops(const std::set<std::string>& names) {
  std::string text;
  for (size_t at = 0; const std::string& name : names)
    text += (at++ % kDropsPerLine == 0 ? "\ndrop " : " ") + name;
  return text.empty() ? text : text + '\n';
}

// A declaration takes the name of the base's that says the same, or else one that no base has.
// Classes keep theirs, which are the oracle's.
template <typename Declaration>
void share_names(std::vector<Declaration> Table::* list, const Table& base, Table& own) {
  const auto content = [](Declaration each, const Table& table) {
    each.name.clear();
    return format_declaration(each, table);
  };
  std::unordered_map<std::string, std::string> names;
  std::unordered_set<std::string> exact;
  for (const Declaration& each : base.*list) {
    if (each.name.empty()) continue;
    names.try_emplace(content(each, base), each.name);
    exact.insert(format_declaration(each, base));
  }
  for (Declaration& each : own.*list) {
    if (each.name.empty() || exact.contains(format_declaration(each, own))) continue;
    const auto same = names.find(content(each, own));
    if (same != names.end()) {
      each.name = same->second;
    } else if (!each.name.ends_with("~" + own.target)) {
      each.name += "~" + own.target;
    }
  }
}

// Those that the rows need, and that the base lacks.
std::string new_declarations(const Table& own, std::span<const RowId> rows, const Table& base) {
  std::unordered_set<std::string> known;
  const auto add = [&](const auto& list) {
    for (const auto& each : list) known.insert(format_declaration(each, base));
  };
  add(base.classes);
  add(base.signatures);
  add(base.types);
  add(base.sets);
  add(base.layouts);
  std::string text = "\n";
  const std::string all = format_declarations(own, rows);
  for (const std::string_view line : split(all, "\n"))
    if (known.emplace(line).second) text.append(line) += '\n';
  return text + '\n';
}

Result<Table> read_base(const Table& own, const TableBase& base) {
  return parse_table({"its table", opening(own, base)});
}

// The one of these rows of the base whose change to `whole` is that of the most others, if any.
RowId choose_model(std::span<const RowId> rows, const Table& base, const Table& whole,
                   const std::vector<bool>& changed) {
  std::map<Likeness, std::vector<RowId>> by_change;
  for (const RowId row : rows) {
    const Row& before = base.rows[row];
    const RowId after = whole.row_index.find(before.name);
    if (after == kNoRow || whole.rows[after].forms.size() != before.forms.size()) continue;
    // Rows that stay vote against any model, and so does a change that no model passes on.
    const Likeness key = likeness_of(whole.rows[after]);
    by_change[changed[after] && key != likeness_of(before) ? key : Likeness{}].push_back(row);
  }
  const auto most =
      std::ranges::max_element(by_change, {}, [](const auto& each) { return each.second.size(); });
  return most == by_change.end() || most->first.empty() || most->second.size() < 2
             ? kNoRow
             : most->second[0];
}

}  // namespace

Result<Table> lay_over(Table own, const TableBase& base, const std::set<std::string>& dropped) {
  ENCFUZZ_TRY(under, read_base(own, base));
  share_names(&Table::signatures, under, own);
  share_names(&Table::types, under, own);
  share_names(&Table::sets, under, own);
  share_names(&Table::layouts, under, own);
  std::string text =
      opening(own, base) + format_drops(dropped) + new_declarations(own, own.row_ids(), under);
  for (const Row& row : own.rows) text += format_row(row, own) + '\n';
  return parse_table({"its table", text});
}

Result<std::string> format_derived(const Table& whole, const TableBase& base) {
  ENCFUZZ_TRY(under, read_base(whole, base));
  std::set<std::string> dropped;
  for (const Row& row : under.rows)
    if (whole.row_index.find(row.name) == kNoRow) dropped.insert(row.name);
  // It numbers the base's declarations as the base does, so it can show the rows of both.
  ENCFUZZ_TRY(both, lay_over(whole, base, dropped));
  const auto is_as = [&](RowId row, const Row& other) {
    return format_row(both.rows[row], both) == format_row(other, both);
  };
  std::vector<bool> changed(both.rows.size());
  for (RowId row = 0; row < both.rows.size(); ++row) {
    const RowId before = under.row_index.find(both.rows[row].name);
    changed[row] = before == kNoRow || !is_as(row, under.rows[before]);
  }

  // A group's exceptions come before its model, which changes only the rows that are left.
  std::map<RowId, RowId> models;  // By row of the base, so in its order.
  for (const auto& [likeness, rows] : alike_rows(under)) {
    const RowId model = choose_model(rows, under, both, changed);
    if (model == kNoRow) continue;
    const RowId after = models[model] = both.row_index.find(under.rows[model].name);
    for (const RowId row : rows) {
      Row guess = under.rows[row];
      change_likewise(under.rows[model], both.rows[after], guess);
      if (const RowId own = both.row_index.find(guess.name); own != kNoRow)
        changed[own] = own != after && !is_as(own, guess);
    }
  }
  std::vector<RowId> written;
  std::string rows;
  for (RowId row = 0; row < both.rows.size(); ++row)
    if (changed[row]) rows += format_row(both.rows[written.emplace_back(row)], both) + '\n';
  for (const auto& [model, row] : models)
    rows += format_row(both.rows[written.emplace_back(row)], both) + "\n  likewise others\n";

  return opening(whole, base.shown, path_exists(base.folder / "errata.tbl")) +
         format_drops(dropped) + new_declarations(both, written, under) + rows;
}

}  // namespace encfuzz
