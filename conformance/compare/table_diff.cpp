#include "conformance/compare/table_diff.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "conformance/compare/descriptors.h"
#include "conformance/compare/row_changes.h"
#include "tables/definition.h"
#include "tables/format/table_writer.h"
#include "tables/io/text.h"
#include "tables/row_pairs.h"

namespace encfuzz {
namespace {

// TableGen numbers anonymous records, and the classes of registers that its matcher makes up.
std::string without_serials(std::string text) {
  for (const std::string_view stem : {"anonymous_", " Reg"}) {
    for (size_t at = text.find(stem); at != std::string::npos; at = text.find(stem, at)) {
      at += stem.size();
      const size_t end = std::min(text.find_first_not_of("0123456789", at), text.size());
      if (end > at && (stem[0] != ' ' || end == text.size() || text[end] == ' '))
        text.replace(at, end - at, "N");
    }
  }
  return text;
}

// The matcher rows that differ only in their predicates and conversions.
struct MatchGroup {
  const Match* first = nullptr;
  std::set<std::string> gates;
  std::set<std::string> conversions;
};

std::map<std::string, MatchGroup> match_groups_of(const Table& table) {
  std::map<std::string, MatchGroup> groups;
  for (const Match& match : table.matches) {
    MatchGroup& group = groups[without_serials(format_match(
        {.opcode = match.opcode, .mnemonic = match.mnemonic, .operands = match.operands}))];
    if (group.first == nullptr) group.first = &match;
    std::set<std::string> names;
    for (const std::string& name : match.predicates) names.insert(without_serials(name));
    group.gates.insert(fmt::format("{{{}}}", fmt::join(names, ",")));
    if (!match.conversion.empty()) group.conversions.insert(without_serials(match.conversion));
  }
  return groups;
}

void diff_matches(const Table& before, const Table& after, TableDiff& diff) {
  const auto olds = match_groups_of(before);
  const auto news = match_groups_of(after);
  const auto places = [](const Table& table, const MatchGroup& group) {
    return definition_of(table, group.first->opcode).places;
  };
  for (const auto& [text, old] : olds) {
    const auto found = news.find(text);
    if (found == news.end()) {
      diff.removed.push_back({text, old.first->opcode, places(before, old)});
      continue;
    }
    ++diff.shared;
    const MatchGroup& now = found->second;
    for (const auto& [property, values] :
         {std::pair{"predicates", &MatchGroup::gates}, {"conversion", &MatchGroup::conversions}})
      if (old.*values != now.*values && !(old.*values).empty() && !(now.*values).empty())
        diff.changes.push_back({.property = property,
                                .before = fmt::to_string(fmt::join(old.*values, " or ")),
                                .after = fmt::to_string(fmt::join(now.*values, " or ")),
                                .part = std::string(cut(cut(text, " ").second, " ").second),
                                .subject = {now.first->opcode, "", places(after, now)}});
  }
  for (const auto& [text, now] : news)
    if (!olds.contains(text)) diff.added.push_back({text, now.first->opcode, places(after, now)});
}

// Operand types, classes, registers and predicates. One that only a side has shows in its rows.
void diff_definitions(const Table& before, const Table& after, TableDiff& diff) {
  for (const auto& [name, now] : after.definitions) {
    const auto old = before.definitions.find(name);
    if (old == before.definitions.end() || after.row_index.find(name) != kNoRow) continue;
    std::set<std::string_view> fields;
    for (const Definition* definition : {&old->second, &now})
      for (const auto& [field, value] : definition->fields) fields.insert(field);
    for (const std::string_view field : fields)
      if (field_of(old->second, field) != field_of(now, field))
        diff.changes.push_back({.property = std::string(field),
                                .before = field_of(old->second, field),
                                .after = field_of(now, field),
                                .subject = {name, "", now.places}});
  }
}

bool has_features(const Table& table) {
  return has_dump(table) ||
         std::ranges::any_of(table.rows, [](const Row& row) { return !row.features.empty(); });
}

bool hides_operands(const Table& table, const Row& row) {
  return !row.unseen_uses.empty() || !row.unseen_defs.empty() ||
         (row.signature != kNone && !shows_operands(table.signatures[row.signature]));
}

void list_omissions(const Table& before, const Table& after, TableDiff& diff) {
  const auto omit_unless = [&](Uncompared omission, const auto& shows) {
    if (!shows(before) || !shows(after)) diff.omissions[omission] = 0;
  };
  omit_unless(Uncompared::descriptors,
              [](const Table& table) { return !table.signatures.empty(); });
  if (!diff.omissions.contains(Uncompared::descriptors)) {
    omit_unless(Uncompared::early_clobber,
                [](const Table& table) { return table.shows_early_clobber; });
    omit_unless(Uncompared::inferred_flags,
                [](const Table& table) { return table.origin_version != kDumpAlone; });
  }
  omit_unless(Uncompared::matcher, [](const Table& table) { return !table.matches.empty(); });
  if (diff.omissions.contains(Uncompared::matcher)) omit_unless(Uncompared::features, has_features);
  omit_unless(Uncompared::text, has_dump);
  if (!has_dump(after)) diff.omissions[Uncompared::record_checks] = 0;
  if (before.origin == kTableGenOrigin || after.origin == kTableGenOrigin)
    diff.omissions[Uncompared::code] = 0;
}

void diff_rows(const Table& before, const Table& after, bool by_forms, TableDiff& diff) {
  const bool features = has_features(before) && has_features(after);
  const bool forms = by_forms && !before.layouts.empty() && !after.layouts.empty();
  if (by_forms && !forms) diff.omissions[Uncompared::encodings] = 0;
  std::vector<bool> paired(after.rows.size());
  for (RowId id = 0; id < before.rows.size(); ++id) {
    const Row& old = before.rows[id];
    if (diff.pairs[id] == kNoRow) {
      diff.removed.push_back(RecordLabel::of(before, old));
      continue;
    }
    ++diff.shared;
    paired[diff.pairs[id]] = true;
    const Row& now = after.rows[diff.pairs[id]];
    std::vector<TableChange> changes;
    add_row_changes({before, old}, {after, now}, features, changes);
    const bool comparable =
        old.forms.empty() == now.forms.empty() || before.origin_version == after.origin_version;
    if (forms && comparable) add_form_changes({before, old}, {after, now}, changes);
    if (forms && !now.has(Flag::pseudo) && (old.forms.empty() || now.forms.empty()))
      ++diff.omissions[Uncompared::some_encodings];
    if (hides_operands(before, old) || hides_operands(after, now))
      ++diff.omissions[Uncompared::hidden_operands];
    for (TableChange& change : changes) {
      change.subject = RecordLabel::of(after, now);
      diff.changes.push_back(std::move(change));
    }
  }
  for (RowId id = 0; id < after.rows.size(); ++id)
    if (!paired[id]) diff.added.push_back(RecordLabel::of(after, after.rows[id]));
}

}  // namespace

RecordLabel RecordLabel::of(const Table& table, const Row& row) {
  std::string label = label_of(table, row);
  const bool renamed = label != row.name;
  return {std::move(label), renamed ? row.name : "", definition_of(table, row.name).places};
}

TableDiff diff_tables(const Table& before, const Table& after, bool forms) {
  TableDiff diff{.pairs = pair_rows(before, after)};
  list_omissions(before, after, diff);
  // A side without any rows, or any matcher rows, does not say that they are gone.
  if (before.rows.empty() == after.rows.empty()) diff_rows(before, after, forms, diff);
  if (!diff.omissions.contains(Uncompared::matcher)) diff_matches(before, after, diff);
  diff_definitions(before, after, diff);
  return diff;
}

}  // namespace encfuzz
