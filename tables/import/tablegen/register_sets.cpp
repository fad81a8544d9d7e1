#include "tables/import/tablegen/register_sets.h"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "tables/io/text.h"

namespace encfuzz::tablegen {
namespace {

constexpr unsigned kMaxSetDepth = 32;

// One after another, or taking one of each in turn; a register keeps its first place.
Members unite(std::span<const Members> sets, bool interleave) {
  std::vector<std::pair<size_t, const Record*>> all;
  for (const Members& set : sets)
    for (size_t i = 0; i < set.size(); ++i) all.emplace_back(interleave ? i : 0, set[i]);
  std::ranges::stable_sort(all, {}, [](const auto& entry) { return entry.first; });
  Members united;
  std::set<const Record*> seen;
  for (const auto& [turn, member] : all)
    if (seen.insert(member).second) united.push_back(member);
  return united;
}

std::optional<Members> pick(std::string_view operation, const Members& set, int64_t count) {
  const auto size = std::ssize(set);
  Members picked;
  for (int64_t i = 0; i < size; ++i) {
    if (operation == "rotl" || operation == "rotr") {
      picked.push_back(set[(i + size + (operation == "rotl" ? 1 : -1) * (count % size)) % size]);
    } else if (count < 0 || (operation == "decimate" && count == 0)) {
      return std::nullopt;
    } else if ((operation == "shl" && i >= count) || (operation == "trunc" && i < count) ||
               (operation == "decimate" && i % count == 0)) {
      picked.push_back(set[i]);
    }
  }
  return picked;
}

}  // namespace

const Members& RegisterSets::members(const Record& register_class) {
  // A class that contains itself finds its own entry empty.
  const auto [known, fresh] = known_.try_emplace(&register_class);
  if (fresh && depth_ < kMaxSetDepth) {
    ++depth_;
    known->second = evaluate(register_class["MemberList"]).value_or(Members{});
    --depth_;
  }
  return known->second;
}

std::optional<Members> RegisterSets::evaluate(const Init& set) {
  if (set.kind == Init::Kind::dag || set.kind == Init::Kind::list) return operate(set);
  const Record* record = records_.find(set);
  if (record == nullptr) return std::nullopt;
  if (record->is_a("Register")) return Members{record};
  if (const Members& inner = members(*record); !inner.empty()) return inner;
  return std::nullopt;
}

std::optional<Members> RegisterSets::operate(const Init& dag) {
  const std::string_view operation = dag.kind == Init::Kind::list ? "add" : dag.text.c_str();
  if (operation == "sequence") return sequence(dag.items);
  if (dag.items.size() == 2 && dag.items[1].kind == Init::Kind::number) {
    const auto set = evaluate(dag.items[0]);
    return set ? pick(operation, *set, dag.items[1].number) : std::nullopt;
  }
  std::vector<Members> sets;
  for (const Init& item : dag.items) {
    auto set = evaluate(item);
    if (!set) return std::nullopt;
    sets.push_back(std::move(*set));
  }
  if (operation == "add" || operation == "interleave") return unite(sets, operation != "add");
  if (sets.empty() || (operation != "sub" && operation != "and")) return std::nullopt;
  const Members rest = unite(std::span(sets).subspan(1), false);
  const std::set others(rest.begin(), rest.end());
  std::erase_if(sets[0], [&](const Record* member) {
    return others.contains(member) == (operation == "sub");
  });
  return std::move(sets[0]);
}

// `(sequence "R%u", first, last, step)`, whose step may be left out.
std::optional<Members> RegisterSets::sequence(const std::vector<Init>& arguments) const {
  if (arguments.size() < 3) return std::nullopt;
  const int64_t first = arguments[1].number;
  const int64_t last = arguments[2].number;
  const int64_t step = arguments.size() > 3 ? arguments[3].number : 1;
  if (step < 1 || std::min(first, last) < 0 || std::max({first, last, step}) > INT32_MAX)
    return std::nullopt;
  const auto [before, after] = cut(arguments[0].text, "%");
  Members members;
  for (int64_t offset = 0; offset <= std::abs(last - first); offset += step) {
    const auto found = records_.by_name.find(
        fmt::format("{}{}{}", before, last < first ? first - offset : first + offset,
                    after.substr(after.empty() ? 0 : 1)));
    if (found == records_.by_name.end()) return std::nullopt;
    members.push_back(&found->second);
  }
  return members;
}

}  // namespace encfuzz::tablegen
