#include "conformance/compare/renumbering.h"

#include <algorithm>
#include <bit>

#include "tables/row_pairs.h"

namespace encfuzz {
namespace {

using RowPairs = std::vector<std::pair<Row*, const Row*>>;

// For each old value, the new one that most of its rows have. A tie goes to the value itself.
template <typename T>
std::map<T, T> likeliest(const std::map<T, std::map<T, size_t>>& counts) {
  std::map<T, T> images;
  for (const auto& [old, news] : counts)
    images[old] = std::ranges::max_element(news, {}, [&](const auto& each) {
                    return std::pair{each.second, each.first == old};
                  })->first;
  return images;
}

size_t renumber_classes(const RowPairs& rows) {
  std::map<uint32_t, std::map<uint32_t, size_t>> counts;
  for (const auto& [old, now] : rows)
    if (old->hints.scheduling_class && now->hints.scheduling_class)
      ++counts[*old->hints.scheduling_class][*now->hints.scheduling_class];
  const std::map<uint32_t, uint32_t> images = likeliest(counts);
  size_t moved = 0;
  for (const auto& [old, now] : rows) {
    std::optional<uint32_t>& number = old->hints.scheduling_class;
    if (!number || !images.contains(*number) || images.at(*number) == *number) continue;
    number = images.at(*number);
    if (number == now->hints.scheduling_class) ++moved;
  }
  return moved;
}

// A new field of TSFlags shifts those above it.
size_t move_flags(const RowPairs& rows) {
  using Column = std::vector<uint64_t>;
  std::array<std::array<Column, 64>, 2> columns;
  for (auto& side : columns) side.fill(Column((rows.size() / 64) + 1));
  for (size_t i = 0; i < rows.size(); ++i)
    for (const size_t side : {0, 1})
      for (uint64_t rest =
               (side == 0 ? rows[i].first : rows[i].second)->hints.target_flags.value_or(0);
           rest != 0; rest &= rest - 1)
        columns[side][std::countr_zero(rest)][i / 64] |= uint64_t{1} << (i % 64);
  std::array<size_t, 64> places{};
  for (size_t bit = 0; bit < 64; ++bit) {
    std::pair best{SIZE_MAX, true};
    for (size_t other = 0; other < 64; ++other) {
      std::pair<size_t, bool> distance{0, other != bit};
      for (size_t i = 0; i < columns[0][bit].size(); ++i)
        distance.first += std::popcount(columns[0][bit][i] ^ columns[1][other][i]);
      if (distance < best) std::tie(best, places[bit]) = std::pair{distance, other};
    }
  }
  RowPairs explained;
  for (const auto& [old, now] : rows) {
    uint64_t moved = 0;
    for (uint64_t rest = old->hints.target_flags.value_or(0); rest != 0; rest &= rest - 1)
      moved |= uint64_t{1} << places[std::countr_zero(rest)];
    if (moved != old->hints.target_flags.value_or(0) && moved == now->hints.target_flags)
      explained.emplace_back(old, now);
  }
  // A few rows that trade one flag for another look the same, and that is an edit.
  if (explained.size() < std::max<size_t>(rows.size() / 10, 32)) return 0;
  for (const auto& [old, now] : explained) old->hints.target_flags = now->hints.target_flags;
  return explained.size();
}

// An oracle has only the number of a target's own operand type.
bool is_numbered(const std::string& type) {
  return type.starts_with("target") && !type.starts_with("target_");
}

size_t renumber_types(const RowPairs& rows, Table& before, const Table& after) {
  std::map<std::string, std::map<std::string, size_t>> counts;
  for (const auto& [old, now] : rows) {
    if (old->signature == kNone || now->signature == kNone) continue;
    const std::vector<OperandInfo>& first = before.signatures[old->signature].operands;
    const std::vector<OperandInfo>& second = after.signatures[now->signature].operands;
    for (size_t i = 0; i < first.size() && first.size() == second.size(); ++i)
      if (is_numbered(first[i].type) && is_numbered(second[i].type))
        ++counts[first[i].type][second[i].type];
  }
  const std::map<std::string, std::string> images = likeliest(counts);
  std::vector<bool> moved(before.signatures.size());
  for (size_t id = 0; id < moved.size(); ++id) {
    for (OperandInfo& info : before.signatures[id].operands) {
      const auto image = images.find(info.type);
      if (image == images.end() || image->second == info.type) continue;
      info.type = image->second;
      moved[id] = true;
    }
  }
  return std::ranges::count_if(rows, [&](const auto& pair) {
    return pair.first->signature != kNone && moved[pair.first->signature];
  });
}

}  // namespace

std::map<Uncompared, size_t> renumber(Table& before, const Table& after) {
  const std::vector<RowId> pairs = pair_rows(before, after);
  std::map<Uncompared, size_t> omissions;
  RowPairs rows;
  for (RowId id = 0; id < pairs.size(); ++id)
    if (pairs[id] != kNoRow) rows.emplace_back(&before.rows[id], &after.rows[pairs[id]]);
  for (const auto& [omission, count] :
       {std::pair{Uncompared::scheduling_numbers, renumber_classes(rows)},
        {Uncompared::flag_positions, move_flags(rows)},
        {Uncompared::type_numbers, renumber_types(rows, before, after)}})
    if (count > 0) omissions[omission] = count;
  return omissions;
}

}  // namespace encfuzz
