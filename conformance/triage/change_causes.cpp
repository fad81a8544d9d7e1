#include "conformance/triage/change_causes.h"

#include <fmt/format.h>

#include <algorithm>

namespace encfuzz {
namespace {

using RowChanges = std::vector<const RowChange*>;

// Of bytes that the table has no row for, and on which the other sources seldom have a view.
bool is_off_table(const RowChange& row) { return row.example.opcode.starts_with('('); }

// Takes the rows on which the piece is only respelt out of those of one turn and place. What is
// shown harmless on some rows is so on others, unless it alone is shown to matter there. A value or
// a mnemonic may be right on one row and wrong on the next.
void take_spellings(RowChanges& rows, RowChanges& spellings) {
  const Turn turn = rows[0]->example.turn;
  std::set<std::pair<std::string_view, std::string_view>> harmless;
  for (const RowChange* row : rows)
    if (row->weighing.harmless) harmless.emplace(row->example.from, row->example.to);
  std::erase_if(rows, [&](const RowChange* row) {
    const Change& change = row->example;
    const bool is_undecided = row->weighing.effect == Effect::changes || !change.alone;
    const bool is_known = harmless.contains({change.from, change.to}) && !change.trails;
    const bool is_spelling =
        row->weighing.harmless || (is_of_value(turn) ? is_undecided && is_known
                                                     : (is_undecided && !harmless.empty()) ||
                                                           (is_known && turn != Turn::mnemonic));
    if (is_spelling) spellings.push_back(row);
    return is_spelling;
  });
}

// Splits the rows of one turn and place by effect, and by the field that the change comes from.
std::map<std::pair<Effect, std::string>, RowChanges> split_by_field(const RowChanges& rows) {
  std::map<std::pair<Effect, std::string>, RowChanges> groups;
  RowChanges undecided;
  for (const RowChange* row : rows)
    (row->weighing.effect == Effect::changes ? undecided
                                             : groups[{row->weighing.effect, row->field}])
        .push_back(row);

  // One wrong name shows in every field that can hold it.
  std::map<std::pair<Effect, std::string>, RowChanges> joined;
  for (const auto& [key, group] : groups) {
    const Change& first = group[0]->example;
    const bool is_one_piece =
        first.turn == Turn::reg && std::ranges::all_of(group, [&](const RowChange* row) {
          return row->example.from == first.from && row->example.to == first.to;
        });
    RowChanges& into = joined[{key.first, is_one_piece ? first.from + ">" + first.to : key.second}];
    into.insert(into.end(), group.begin(), group.end());
  }

  // A row on which nobody has a view goes with those that break alike. It goes with those that are
  // fixed only if it is off the table, since it might hide a regression there.
  for (const RowChange* row : undecided) {
    auto kin = joined.find({Effect::breaks, row->field});
    if (kin == joined.end())
      kin = joined.find({Effect::breaks, row->example.from + ">" + row->example.to});
    if (kin == joined.end() && is_off_table(*row))
      kin = std::ranges::max_element(joined, {}, [](const auto& each) {
        return std::pair{each.first.first != Effect::changes, each.second.size()};
      });
    (kin == joined.end() ? joined[{Effect::changes, ""}] : kin->second).push_back(row);
  }
  return joined;
}

ChangeCause cause_of(std::string key, Effect effect, const RowChanges& rows) {
  ChangeCause cause{.key = std::move(key), .effect = effect};
  cause.first = *std::ranges::min_element(rows, [&](const RowChange* a, const RowChange* b) {
    const auto is_typical = [&](const RowChange* row) {
      return std::pair{row->weighing.effect == effect, row->weighing.harmless};
    };
    return is_typical(a) != is_typical(b) ? is_typical(a) > is_typical(b)
                                          : is_plainer_change(a->example, b->example);
  });
  // Bytes off the table are named only where they are the point, or all that there is.
  const bool with_others =
      is_of_validity(cause.first->example.turn) ||
      std::ranges::all_of(rows, [](const RowChange* row) { return is_off_table(*row); });
  for (const RowChange* row : rows) {
    cause.repeatable |= row->repeatable;
    cause.count += row->count;
    if (!row->example.opcode.empty() && (with_others || !is_off_table(*row)))
      cause.opcodes.insert(row->example.opcode);
  }
  return cause;
}

ChangeCause cause_of_spellings(const RowChanges& rows) {
  ChangeCause cause = cause_of("spelling", Effect::changes, rows);
  cause.is_spelling = true;
  for (const RowChange* row : rows) {
    const Change& change = row->example;
    if (cause.spellings.empty() || cause.spellings.back()->turn != change.turn ||
        cause.spellings.back()->place != change.place)
      cause.spellings.push_back(&change);
    if (is_plainer_change(change, *cause.spellings.back())) cause.spellings.back() = &change;
  }
  return cause;
}

}  // namespace

std::vector<ChangeCause> causes_of(const ChangeTally& tally) {
  std::map<std::pair<Turn, std::string_view>, RowChanges> by_place;
  for (const auto& [key, row] : tally.rows)
    by_place[{row.example.turn, row.example.place}].push_back(&row);
  std::vector<ChangeCause> causes;
  RowChanges spellings;
  for (auto& [place, rows] : by_place) {
    take_spellings(rows, spellings);
    for (const auto& [key, group] : split_by_field(rows))
      causes.push_back(
          cause_of(fmt::format("{}\n{}\n{}\n{}", facts_of(place.first).name, place.second,
                               kEffectNames[static_cast<size_t>(key.first)], key.second),
                   key.first, group));
  }
  if (!spellings.empty()) causes.push_back(cause_of_spellings(spellings));
  std::ranges::stable_sort(causes, {}, [](const ChangeCause& cause) {
    return std::tuple{cause.effect, cause.first->example.turn != Turn::dies,
                      -std::ssize(cause.opcodes)};
  });
  return causes;
}

}  // namespace encfuzz
