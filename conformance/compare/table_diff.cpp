#include "conformance/compare/table_diff.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "conformance/compare/descriptors.h"
#include "tables/format/table_writer.h"
#include "tables/format/value_text.h"
#include "tables/hex.h"
#include "tables/random.h"

namespace encfuzz {
namespace {

// Describes a row's encodings without the names of types and layouts, which say nothing.
class EncodingText {
 public:
  explicit EncodingText(const Table& table) : table_(table) {
    for (const Type& type : table.types) types_.push_back(stable_hash(meaning_of(type)) & 0xffffff);
    for (const NamedSet& set : table.sets) {
      std::string text;
      for (const ValueSet::Range& range : set.values.ranges())
        text += fmt::format("{}-{} ", range.first, range.last);
      sets_.push_back(stable_hash(text) & 0xffffff);
    }
  }

  std::string fixed_bits(const Row& row) const {
    return each_form(row, [&](const Form& form, const Layout& layout) {
      return to_hex(Encoding::of(form.value, layout.size)) + " under " +
             to_hex(Encoding::of(form.mask, layout.size));
    });
  }

  std::string fields(const Row& row) const {
    return each_form(row, [&](const Form&, const Layout& layout) {
      std::string text;
      for (const Field& field : layout.fields)
        text += fmt::format("[{}]={:06x} ", format_bits(field.bits, table_.units, layout.size),
                            types_[field.type]);
      for (const Guard& guard : layout.guards)
        text += fmt::format("if[{}]={:06x} ", format_bits(guard.bits, table_.units, layout.size),
                            sets_[guard.set]);
      return text;
    });
  }

 private:
  std::string meaning_of(const Type& type) const {
    std::string text = fmt::format("{} {}", fmt::join(type.weights, " "),
                                   fmt::join(format_runs(type.members, table_.registers), " "));
    for (const Value& entry : type.entries)
      text +=
          entry.kind == Value::Kind::list
              ? fmt::format("{{{}}}",
                            fmt::join(format_runs(type.lists[entry.number], table_.registers), ","))
              : fmt::format(" {}:{}", static_cast<int>(entry.kind),
                            format_operand(entry, table_.registers));
    return text;
  }

  template <typename Format>
  std::string each_form(const Row& row, const Format& format) const {
    std::set<std::string> texts;
    for (const Form& form : row.forms) texts.insert(format(form, table_.layout_of(form)));
    return fmt::to_string(fmt::join(texts, "; "));
  }

  const Table& table_;
  std::vector<uint64_t> types_;
  std::vector<uint64_t> sets_;
};

std::string sorted(const std::vector<std::string>& names) {
  return fmt::format("{{{}}}", fmt::join(std::set(names.begin(), names.end()), ","));
}

// By each row without its predicates.
std::map<std::string, std::pair<std::string, std::set<std::string>>> gates_of(const Table& table) {
  std::map<std::string, std::pair<std::string, std::set<std::string>>> gates;
  for (Match match : table.matches) {
    const std::string gate = sorted(std::exchange(match.predicates, {}));
    auto& [opcode, all] = gates[format_match(match)];
    opcode = match.opcode;
    all.insert(gate);
  }
  return gates;
}

void diff_matches(const Table& before, const Table& after, TableDiff& diff) {
  const auto old_gates = gates_of(before);
  const auto new_gates = gates_of(after);
  for (const auto& [text, gate] : old_gates) {
    const auto other = new_gates.find(text);
    if (other == new_gates.end()) {
      diff.removed.push_back(text);
      continue;
    }
    ++diff.shared;
    if (gate != other->second)
      diff.changes.push_back({gate.first, "predicates",
                              fmt::to_string(fmt::join(gate.second, " or ")),
                              fmt::to_string(fmt::join(other->second.second, " or "))});
  }
  for (const auto& [text, gate] : new_gates)
    if (!old_gates.contains(text)) diff.added.push_back(text);
}

}  // namespace

TableDiff diff_tables(const Table& before, const Table& after) {
  TableDiff diff;
  const EncodingText old_text(before);
  const EncodingText new_text(after);
  const auto has_features = [](const Table& table) {
    return std::ranges::any_of(table.rows, [](const Row& row) { return !row.features.empty(); });
  };
  const bool features = has_features(before) && has_features(after);
  for (const Row& row : before.rows) {
    const RowId id = after.row_index.find(row.name);
    if (id == kNoRow) {
      diff.removed.push_back(row.name);
      continue;
    }
    ++diff.shared;
    const Row& other = after.rows[id];
    const auto compare = [&](const char* property, std::string first, std::string second) {
      if (first != second)
        diff.changes.push_back({row.name, property, std::move(first), std::move(second)});
    };
    for (DescriptorDifference& each : compare_descriptors(before, row, after, other))
      diff.changes.push_back({row.name, std::move(each.property), std::move(each.first),
                              std::move(each.second),
                              each.weight == DescriptorDifference::Weight::hint});
    if (!row.mnemonic.empty() && !other.mnemonic.empty())
      compare("mnemonic", row.mnemonic, other.mnemonic);
    if (features) compare("features", sorted(row.features), sorted(other.features));
    if (row.forms.empty() || other.forms.empty()) continue;
    compare("fixed bits", old_text.fixed_bits(row), new_text.fixed_bits(other));
    compare("fields", old_text.fields(row), new_text.fields(other));
  }
  for (const Row& row : after.rows)
    if (before.row_index.find(row.name) == kNoRow) diff.added.push_back(row.name);
  diff_matches(before, after, diff);
  return diff;
}

}  // namespace encfuzz
