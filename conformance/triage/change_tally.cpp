#include "conformance/triage/change_tally.h"

#include <algorithm>

namespace encfuzz {
namespace {

bool is_plainer_change(const Change& a, const Change& b) {
  const auto order = [](const Change& change) {
    const Case& source = change.source;
    return std::tuple{
        !change.alone,
        change.opcode.starts_with('('),
        source.input.lead > 0,
        source.seeded,
        !source.whole_row,
        std::tie(change.opcode, source.input, source.row, change.before, change.after)};
  };
  return order(a) < order(b);
}

}  // namespace

void ChangeTally::add(RowChange more) {
  const Change& change = more.example;
  const auto [place, fresh] =
      rows.try_emplace({change.turn, change.place, change.opcode, change.position, change.trails});
  RowChange& row = place->second;
  const uint64_t count = more.count + (fresh ? 0 : row.count);
  if (fresh || is_plainer_change(change, row.example)) row = std::move(more);
  row.count = count;
}

void ChangeTally::merge(ChangeTally more) {
  for (auto& [key, row] : more.rows) add(std::move(row));
}

std::vector<ChangeCause> causes_of(const ChangeTally& tally) {
  // A piece that is only respelt on some rows is so on the others too, unless it alone is shown to
  // matter there. Values are the exception, since a wrong one has the same place as a respelt one.
  std::set<std::pair<Turn, std::string_view>> respelt;
  for (const auto& [key, row] : tally.rows)
    if (row.weighing.harmless && row.example.turn != Turn::number && row.example.turn != Turn::reg)
      respelt.emplace(row.example.turn, row.example.place);

  std::map<std::tuple<bool, Turn, std::string_view, Effect, std::string_view>, ChangeCause> causes;
  for (const auto& [key, row] : tally.rows) {
    const Change& change = row.example;
    const bool is_spelling =
        row.weighing.harmless || (respelt.contains({change.turn, change.place}) &&
                                  (row.weighing.effect == Effect::changes || !change.alone));
    const Effect effect = is_spelling ? Effect::changes : row.weighing.effect;
    ChangeCause& cause = is_spelling
                             ? causes[{true, Turn::format, "", effect, ""}]
                             : causes[{false, change.turn, change.place, effect,
                                       effect == Effect::changes ? std::string_view() : row.field}];
    if (cause.first == nullptr || (row.weighing.harmless && !cause.first->weighing.harmless) ||
        (row.weighing.harmless == cause.first->weighing.harmless &&
         is_plainer_change(change, cause.first->example)))
      cause.first = &row;
    cause.effect = effect;
    cause.is_spelling = is_spelling;
    cause.repeatable |= row.repeatable;
    cause.count += row.count;
    if (!change.opcode.empty()) cause.opcodes.insert(change.opcode);
    if (is_spelling)
      cause.spellings.try_emplace({change.turn, change.place}, change.from, change.to);
  }
  std::vector<ChangeCause> sorted;
  sorted.reserve(causes.size());
  for (auto& [key, cause] : causes) sorted.push_back(std::move(cause));
  std::ranges::stable_sort(sorted, {}, [](const ChangeCause& cause) {
    return std::tuple{cause.effect, cause.first->example.turn != Turn::dies,
                      -std::ssize(cause.opcodes)};
  });
  return sorted;
}

}  // namespace encfuzz
