#include "tables/row_pairs.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <functional>

#include "tables/definition.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// TableGen gives out its numbers in the order of the source.
std::vector<RowId> anonymous_rows(const Table& table) {
  std::vector<std::pair<int64_t, RowId>> numbered;
  for (RowId id = 0; id < table.rows.size(); ++id) {
    if (!is_anonymous(table.rows[id].name)) continue;
    const std::string_view rest = cut(table.rows[id].name, "anonymous_").second;
    numbered.emplace_back(
        parse_integer(rest.substr(0, rest.find_first_not_of("0123456789"))).value_or(0), id);
  }
  std::ranges::sort(numbered);
  std::vector<RowId> rows;
  rows.reserve(numbered.size());
  for (const auto& [number, id] : numbered) rows.push_back(id);
  return rows;
}

// What every sort of table has alike.
std::string operands_key(const Table& table, const Row& row) {
  if (row.signature == kNone) return "";
  const Signature& signature = table.signatures[row.signature];
  std::string key = std::to_string(signature.defs);
  for (const OperandInfo& info : signature.operands)
    key += " " + (info.register_class == kNone ? "" : table.classes[info.register_class].name);
  return key;
}

class Pairing {
 public:
  Pairing(const Table& from, const Table& to, std::vector<RowId>& pairs)
      : tables_{&from, &to},
        rows_{anonymous_rows(from), anonymous_rows(to)},
        partners_{std::vector<size_t>(rows_[0].size(), kNone),
                  std::vector<size_t>(rows_[1].size(), kNone)},
        pairs_(pairs) {}

  void run() {
    const auto both = [&](const auto& has) { return has(*tables_[0]) && has(*tables_[1]); };
    const bool mnemonics = both([](const Table& table) {
      return std::ranges::any_of(table.rows, [](const Row& row) { return !row.mnemonic.empty(); });
    });
    const bool flags = both([](const Table& table) { return table.origin_version != kDumpAlone; });
    const bool dumps = both(has_dump);
    const auto fields = [=](const std::vector<std::string_view>& names) -> Key {
      return [=](const Table& table, const Row& row) {
        std::string key;
        for (const std::string_view name : names)
          if (dumps) key += field_of(table, row, name);
        return key;
      };
    };
    const Key instruction = [=](const Table& table, const Row& row) {
      return mnemonics ? row.mnemonic + " " + operands_key(table, row) : "";
    };
    const Key said = fields({"AsmString", "OutOperandList", "InOperandList", "Predicates"});
    const Key pattern = fields({"Pattern"});
    const Key whole = [&](const Table& table, const Row& row) {
      return fmt::format("{} {} {} {} {}", instruction(table, row), operands_key(table, row),
                         flags ? row.flags : 0, said(table, row), pattern(table, row));
    };
    pair_ends(whole);
    pair_by(whole);
    pair_by(said);
    pair_gaps();
    for (const Key& key : {fields({"AsmString"}), pattern, instruction}) pair_by(key);
    pair_gaps();
  }

 private:
  using Key = std::function<std::string(const Table&, const Row&)>;

  std::string key_of(const Key& key, size_t side, size_t at) const {
    return key(*tables_[side], tables_[side]->rows[rows_[side][at]]);
  }

  void pair(size_t first, size_t second) {
    partners_[0][first] = second;
    partners_[1][second] = first;
    pairs_[rows_[0][first]] = rows_[1][second];
  }

  // Of many equal rows, this leaves open the very one that was edited.
  void pair_ends(const Key& key) {
    const auto join = [&](size_t first, size_t second) {
      const bool equal = key_of(key, 0, first) == key_of(key, 1, second);
      if (equal) pair(first, second);
      return equal;
    };
    const size_t shared = std::min(rows_[0].size(), rows_[1].size());
    size_t front = 0;
    while (front < shared && join(front, front)) ++front;
    size_t back = 1;
    while (front + back <= shared && join(rows_[0].size() - back, rows_[1].size() - back)) ++back;
  }

  void pair_by(const Key& key) {
    std::unordered_map<std::string, std::deque<size_t>> open;
    for (size_t at = 0; at < rows_[1].size(); ++at)
      if (partners_[1][at] == kNone) open[key_of(key, 1, at)].push_back(at);
    open.erase("");
    for (size_t at = 0; at < rows_[0].size() && !open.empty(); ++at) {
      if (partners_[0][at] != kNone) continue;
      const auto same = open.find(key_of(key, 0, at));
      if (same == open.end() || same->second.empty()) continue;
      pair(at, same->second.front());
      same->second.pop_front();
    }
  }

  // As many open rows on each side, after the same row, are the same ones.
  void pair_gaps() {
    const auto open_from = [&](size_t side, size_t start) {
      size_t end = start;
      while (end < rows_[side].size() && partners_[side][end] == kNone) ++end;
      return end - start;
    };
    for (size_t at = 0; at < rows_[0].size();) {
      const size_t count = open_from(0, at);
      const size_t other = at == 0 ? 0 : partners_[0][at - 1] + 1;
      if (count > 0 && open_from(1, other) == count)
        for (size_t i = 0; i < count; ++i) pair(at + i, other + i);
      at += count + 1;
    }
  }

  std::array<const Table*, 2> tables_;
  std::array<std::vector<RowId>, 2> rows_;
  std::array<std::vector<size_t>, 2> partners_;  // Places in the other side's `rows_`.
  std::vector<RowId>& pairs_;
};

}  // namespace

std::vector<RowId> pair_rows(const Table& from, const Table& to) {
  std::vector<RowId> pairs;
  pairs.reserve(from.rows.size());
  bool anonymous = false;
  for (const Row& row : from.rows) {
    anonymous |= is_anonymous(row.name);
    pairs.push_back(is_anonymous(row.name) ? kNoRow : to.row_index.find(row.name));
  }
  if (anonymous) Pairing(from, to, pairs).run();
  return pairs;
}

}  // namespace encfuzz
