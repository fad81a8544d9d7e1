#include "conformance/triage/change_tally.h"

namespace encfuzz {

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

}  // namespace encfuzz
