#include "tables/import/pattern.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "tables/io/text.h"
#include "tables/overlap.h"

namespace encfuzz {
namespace {

constexpr unsigned kMaxFieldWidth = 64;

// One word of the table format, so that the table reads back as it was written.
std::string as_word(std::string_view text, std::string_view reserved = "") {
  std::string word = printable(trim(text));
  std::ranges::replace_if(word, [&](char c) { return c == ' ' || reserved.contains(c); }, '_');
  if (word.starts_with('#')) word[0] = '_';
  return word;
}

Result<> validate(const Pattern& pattern, const Units& units) {
  const unsigned unit = 8U * units.size;
  if (pattern.width == 0 || pattern.width % unit != 0 || pattern.width > kMaxLayoutBits)
    return bad_input("its width is {}, and must be a multiple of {} bits, at most {}",
                     pattern.width, unit, kMaxLayoutBits);
  const Word beyond = ~bit_range(0, pattern.width);
  if ((pattern.mask & beyond).any())
    return bad_input("its mask is wider than {} bits", pattern.width);
  if (const Word stray = pattern.value & ~pattern.mask; stray.any())
    return bad_input("its value sets bit {}, which its mask lacks", stray.positions()[0]);
  if (const Word stray = pattern.should_be & ~pattern.mask; stray.any())
    return bad_input("its should-be mask has bit {}, which its mask lacks", stray.positions()[0]);
  if (pattern.fields.size() > kMaxOperands)
    return bad_input("it has more than {} fields", kMaxOperands);
  for (const Pattern::Field& field : pattern.fields)
    if ((field.bits & beyond).any() || field.bits.count() > kMaxFieldWidth)
      return bad_input("field {} must lie within {} bits and have at most {}",
                       printable(field.name, 40), pattern.width, kMaxFieldWidth);
  return {};
}

}  // namespace

Word bit_range(unsigned lowest, unsigned width) {
  Word word;
  for (unsigned bit = lowest; bit < lowest + width && bit < kMaxBytes * 8; ++bit) word.set(bit);
  return word;
}

std::optional<Word> parse_digits(std::string_view digits, unsigned base) {
  Word word;
  for (const char c : digits) {
    __uint128_t carry = std::string_view("0123456789abcdef").find(c);
    if (carry >= base) return std::nullopt;
    for (uint64_t& limb : word.limbs) {
      carry += static_cast<__uint128_t>(limb) * base;
      limb = static_cast<uint64_t>(carry);
      carry >>= 64;
    }
    if (carry != 0) return std::nullopt;
  }
  return digits.empty() ? std::nullopt : std::optional(word);
}

PatternTable::PatternTable(std::string_view origin, std::string_view version, const Units& units) {
  table_.origin = origin;
  table_.origin_version = version.empty() ? "1" : as_word(version);
  table_.units = units;
}

BitField PatternTable::place(const Word& bits, unsigned size) const {
  std::vector<uint8_t> positions = bits.positions();
  for (uint8_t& position : positions) position = table_.units.place(position, size);
  return BitField(std::move(positions));
}

uint32_t PatternTable::number_type(unsigned width) {
  const auto [entry, fresh] = types_.try_emplace(width, table_.types.size());
  if (fresh)
    table_.types.push_back({.name = fmt::format("u{}", width),
                            .entries = {Value::imm(0)},
                            .weights = weights_of({1, false}, width)});
  return entry->second;
}

uint32_t PatternTable::layout_for(const Pattern& pattern, const std::string& name) {
  Layout layout{.name = name, .size = static_cast<uint8_t>(pattern.width / 8)};
  std::string key = std::to_string(pattern.width);
  for (const Pattern::Field& field : pattern.fields) {
    const Word open = field.bits & ~pattern.mask;
    if (!open.any()) continue;
    layout.fields.push_back(
        {as_word(field.name, ":=!"), place(open, layout.size), number_type(open.count())});
    key += fmt::format(" {}={}", layout.fields.back().name, fmt::join(open.limbs, ","));
  }
  for (const Pattern::Condition& condition : pattern.conditions) {
    auto set = std::ranges::find(table_.sets, condition.values, &NamedSet::values);
    if (set == table_.sets.end())
      set =
          table_.sets.insert(set, {fmt::format("values{}", table_.sets.size()), condition.values});
    layout.guards.push_back(
        {place(condition.bits, layout.size), static_cast<uint32_t>(set - table_.sets.begin())});
    key += fmt::format(" if {}={}", set->name, fmt::join(condition.bits.limbs, ","));
  }
  const auto [entry, fresh] = layouts_.try_emplace(key, table_.layouts.size());
  if (fresh) table_.layouts.push_back(std::move(layout));
  return entry->second;
}

Result<> PatternTable::add(const Pattern& pattern) {
  const std::string name = as_word(pattern.name);
  if (name.empty() || name == "-") return bad_input("a row needs a name");
  std::string names = fmt::format("{} {} {} {}", pattern.name, fmt::join(pattern.mnemonics, " "),
                                  fmt::join(pattern.features, " "), pattern.usage.category);
  for (const Pattern::Field& field : pattern.fields) names.append(" ").append(field.name);
  if (!is_utf8(names))
    return bad_input("{} has a name that is not UTF-8; save the file as UTF-8", name);
  if (const auto valid = validate(pattern, table_.units); !valid)
    return bad_input("{}: {}", name, valid.error().message);

  Row row{.name = name, .usage = pattern.usage, .line = pattern.line};
  row.usage.category = lower_case(as_word(row.usage.category));
  while (table_.row_index.find(row.name) != kNone)
    row.name = fmt::format("{}#{}", name, ++copies_[name] + 1);
  std::vector<std::string> mnemonics;
  for (const std::string& mnemonic : pattern.mnemonics)
    if (std::string word = lower_case(as_word(mnemonic)); std::ranges::count(mnemonics, word) == 0)
      mnemonics.push_back(std::move(word));
  row.mnemonic = fmt::to_string(fmt::join(mnemonics, "|"));
  for (const std::string& feature : pattern.features)
    if (std::string word = as_word(feature, ","); std::ranges::count(row.features, word) == 0)
      row.features.push_back(std::move(word));

  const auto placed = [&](const Word& bits) {
    Word word;
    for (const uint8_t bit : bits.positions()) word.set(table_.units.place(bit, pattern.width / 8));
    return word;
  };
  row.forms.push_back({.layout = layout_for(pattern, row.name),
                       .mask = placed(pattern.mask),
                       .value = placed(pattern.value),
                       .should_be = placed(pattern.should_be)});
  table_.add_row(std::move(row));
  return {};
}

Table PatternTable::finish(Overlaps overlaps) && {
  const auto form_of = [&](RowId row) -> Form& { return table_.rows[row].forms[0]; };
  const auto order_of = [&](RowId row) {
    return std::pair{-static_cast<int>(form_of(row).mask.count()), row};
  };
  std::vector<std::pair<RowId, RowId>> pairs;  // The row that wins, and the one that yields.
  for (const Overlap& overlap : find_overlaps(table_)) {
    const auto [narrow, wide] =
        std::ranges::minmax({overlap.first.row, overlap.second.row}, {}, order_of);
    const Word extra = form_of(narrow).mask & ~form_of(wide).mask;
    const bool special_case = extra.any() && !(form_of(wide).mask & ~form_of(narrow).mask).any() &&
                              !(extra & table_.ignored_bits(form_of(wide))).any();
    if (overlaps == Overlaps::all || special_case) pairs.emplace_back(narrow, wide);
  }
  std::ranges::sort(pairs, {}, [&](const auto& pair) { return order_of(pair.second); });
  for (const auto& [narrow, wide] : pairs)
    form_of(wide).fallback = std::max(form_of(wide).fallback, form_of(narrow).fallback + 1);
  return std::move(table_);
}

}  // namespace encfuzz
