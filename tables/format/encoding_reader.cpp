#include "tables/format/encoding_reader.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "tables/format/pattern_reader.h"
#include "tables/format/value_text.h"
#include "tables/io/text.h"
#include "tables/scheme.h"

namespace encfuzz {
namespace {

constexpr unsigned kMaxGuardBits = 63;

Result<int64_t> read_number(std::string_view text) {
  if (const auto number = parse_integer(text)) return *number;
  return bad_input("'{}' is not a number", printable(text, 40));
}

Result<> read_scaled(bool is_signed, Words words, Type& type) {
  const int64_t width = words.empty() ? 0 : parse_integer(words[0]).value_or(0);
  if (width < 1 || width > 64) return bad_input("give the width, from 1 to 64 bits, first");
  Scale scale{1, is_signed};
  type.entries = {Value::imm(0)};
  for (const std::string_view word : words.subspan(1)) {
    const auto [key, text] = cut(word, "=");
    if (key != "scale" && key != "offset")
      return bad_input("unknown word '{}'; expected scale=N or offset=N", printable(word, 40));
    if (std::ranges::count(words, key, [](auto each) { return cut(each, "=").first; }) > 1)
      return bad_input("{}= is given twice; give it once", key);
    ENCFUZZ_TRY(number, read_number(text));
    (key == "scale" ? scale.factor : type.entries[0].number) = number;
  }
  type.weights = weights_of(scale, width);
  return {};
}

Result<ValueSet> read_values(Words words) {
  ValueSet values;
  for (const std::string_view word : words) {
    const auto [from, to] = cut(word, "..");
    ENCFUZZ_TRY(first, read_number(from));
    ENCFUZZ_TRY(last, read_number(from == word ? from : to));
    if (first < 0 || last < first ||
        (values.size() > 0 && std::cmp_less_equal(first, values.ranges().back().last)))
      return bad_input("'{}' is out of order; list values from 0 upward", printable(word, 40));
    values.append(first, last);
  }
  if (values.size() == 0) return bad_input("a set needs at least one value");
  return values;
}

}  // namespace

Result<std::span<const Value>> EncodingReader::read_run(std::string_view text) {
  if (const uint32_t known = run_index_.find(text); known != kNone) return runs_[known];
  ENCFUZZ_TRY(values, parse_run(text, table_.registers));
  run_index_.add(text, runs_.size());
  return runs_.emplace_back(std::move(values));
}

Result<std::vector<RegisterId>> EncodingReader::read_registers(Words words) {
  std::vector<RegisterId> ids;
  for (const std::string_view word : words) {
    ENCFUZZ_TRY(values, read_run(word));
    if (!values[0].is_reg()) return bad_input("'{}' is not a register", printable(word, 40));
    for (const Value& value : values) ids.push_back(value.number);
  }
  return ids;
}

Result<> EncodingReader::read_entries(Words words, Type& type) {
  for (const std::string_view word : words) {
    if (word.starts_with('{') && word.ends_with('}')) {
      ENCFUZZ_TRY(list, read_registers(split(word.substr(1, word.size() - 2), ",")));
      type.entries.push_back({static_cast<int64_t>(type.lists.size()), Value::Kind::list});
      type.lists.push_back(std::move(list));
    } else {
      ENCFUZZ_TRY(values, read_run(word));
      type.entries.insert(type.entries.end(), values.begin(), values.end());
    }
    if (type.entries.size() > size_t{1} << kMaxLookupBits)
      return bad_input("a lookup has at most {} entries", size_t{1} << kMaxLookupBits);
  }
  if (!std::has_single_bit(type.entries.size()))
    return bad_input("{} has {} entries; a lookup needs a power of two, with ! for excluded values",
                     type.name, type.entries.size());
  if (type.allowed().size() == 0) return bad_input("{} excludes every value", type.name);
  return {};
}

Result<> EncodingReader::read_type(std::string_view name, Words words) {
  Type type;
  type.name = name;
  const std::string_view kind = words.empty() ? "" : words[0];
  const Words rest = words.subspan(words.empty() ? 0 : 1);
  if (kind == "signed" || kind == "unsigned") {
    ENCFUZZ_CHECK(read_scaled(kind == "signed", rest, type));
  } else if (kind == "lookup") {
    ENCFUZZ_CHECK(read_entries(rest, type));
  } else if (kind == "mask") {
    ENCFUZZ_TRY(members, read_registers(rest));
    type.members = std::move(members);
    type.entries = {Value::imm(0)};
  } else if (kind == "weights") {
    const size_t count = std::ranges::find(rest, "plus") - rest.begin();
    type.entries = {Value::imm(0)};
    if (count < rest.size()) {
      type.entries.clear();
      ENCFUZZ_CHECK(read_entries(rest.subspan(count + 1), type));
    }
    for (const std::string_view word : rest.first(count)) {
      ENCFUZZ_TRY(weight, read_number(word));
      type.weights.push_back(weight);
    }
    if (type.has(Value::Kind::reg) || type.has(Value::Kind::literal) || type.is_list())
      return bad_input("weights can only be added to numbers");
  } else {
    return bad_input("unknown kind of type '{}'; use unsigned, signed, weights, lookup or mask",
                     printable(kind, 40));
  }
  if (type.width() > (type.entries.size() == 1 ? 64 : 63))
    return bad_input("{} is too wide: {} bits", name, type.width());
  if (!type.has_independent_weights())
    return bad_input("the weights of {} need different lowest set bits; use a lookup", name);
  if (!types_.add(name, table_.types.size())) return bad_input("type {} is defined twice", name);
  table_.types.push_back(std::move(type));
  return {};
}

Result<> EncodingReader::read_set(std::string_view name, Words words) {
  ENCFUZZ_TRY(values, read_values(words));
  if (!sets_.add(name, table_.sets.size())) return bad_input("set {} is defined twice", name);
  table_.sets.push_back({std::string(name), std::move(values)});
  return {};
}

Result<BitField> EncodingReader::read_bits(std::string_view text, const Layout& layout) const {
  std::vector<uint8_t> positions;
  positions.reserve(16);
  for (const std::string_view range : split(text, ",")) {
    const auto [high_text, low_text] = cut(range, ":");
    ENCFUZZ_TRY(high, read_number(high_text));
    ENCFUZZ_TRY(low, read_number(high_text == range ? high_text : low_text));
    if (low < 0 || high < low || high >= int64_t{layout.size} * 8)
      return bad_input("bits {} do not lie within {}:0, highest first", printable(range, 40),
                       (layout.size * 8) - 1);
    for (int64_t bit = high; bit >= low; --bit)
      positions.push_back(table_.units.place(bit, layout.size));
    if (positions.size() > 64) return bad_input("{} is over 64 bits", printable(text, 40));
  }
  std::ranges::reverse(positions);
  BitField bits(std::move(positions));
  if (bits.mask().count() != bits.width())
    return bad_input("{} names a bit twice", printable(text, 40));
  return bits;
}

Result<Field> EncodingReader::read_field(std::string_view text, const Layout& layout) {
  const auto [head, bits_text] = cut(text, "=");
  const auto [label, type_name] = cut(head, ":");
  Field field;
  if (label != head) field.name = label;
  const std::string_view type = label == head ? head : type_name;
  if (type.empty()) {  // A constant.
    const std::string name = fmt::format("={}", bits_text);
    if (types_.find(name) == kNone)
      ENCFUZZ_CHECK(read_type(name, std::array<std::string_view, 2>{"lookup", bits_text}));
    field.type = types_.find(name);
  } else {
    field.type = types_.find(type);
    if (field.type == kNone)
      return bad_input("unknown type '{}'; define it above its first use", printable(type, 40));
    ENCFUZZ_TRY(bits, read_bits(bits_text, layout));
    field.bits = std::move(bits);
  }
  if (const unsigned width = table_.types[field.type].width(); width != field.bits.width())
    return bad_input("field {} has {} bits, but its type takes {}", printable(text, 60),
                     field.bits.width(), width);
  return field;
}

Result<Guard> EncodingReader::read_inequality(std::string_view left, std::string_view right,
                                              const Layout& layout) {
  const auto bits_of = [&](std::string_view name) -> Result<std::vector<uint8_t>> {
    const auto field = std::ranges::find(layout.fields, name, &Field::name);
    if (name.empty() || field == layout.fields.end())
      return bad_input("no field is named '{}'", printable(name, 40));
    if (std::ranges::count(layout.fields, name, &Field::name) > 1)
      return bad_input("two fields are named '{}'; rename one", printable(name, 40));
    return std::vector(field->bits.positions().begin(), field->bits.positions().end());
  };
  ENCFUZZ_TRY(positions, bits_of(left));
  const size_t width = positions.size();
  const auto constant = parse_integer(right);
  if (!constant) {
    ENCFUZZ_TRY(other, bits_of(right));
    positions.insert(positions.end(), other.begin(), other.end());
  }
  if (positions.size() > kMaxLookupBits)
    return bad_input("{}!={} spans over {} bits; use a set", left, right, kMaxLookupBits);
  if (constant && static_cast<uint64_t>(*constant) > low_bits(width))
    return bad_input("{}!={} excludes nothing; a guard compares the field's bits, here 0 to {}",
                     left, right, low_bits(width));
  ValueSet values;
  for (uint64_t raw = 0; raw < uint64_t{1} << positions.size(); ++raw)
    if ((raw & low_bits(width)) != (constant ? static_cast<uint64_t>(*constant) : raw >> width))
      values.append(raw, raw);
  const BitField bits(std::move(positions));
  if (values.size() == 0 || bits.mask().count() != bits.width())
    return bad_input("{}!={} needs fields with bits of their own", left, right);
  table_.sets.push_back({fmt::format("{}.{}", layout.name, layout.guards.size()), values});
  return Guard{bits, static_cast<uint32_t>(table_.sets.size() - 1)};
}

Result<Guard> EncodingReader::read_guard(std::string_view text, const Layout& layout) {
  if (const auto [left, right] = cut(text, "!="); left != text)
    return read_inequality(left, right, layout);
  const auto [name, bits_text] = cut(text, "=");
  const uint32_t set = sets_.find(name);
  if (set == kNone)
    return bad_input("unknown set '{}'; define it above its first use", printable(name, 40));
  ENCFUZZ_TRY(bits, read_bits(bits_text, layout));
  if (bits.width() > kMaxGuardBits ||
      table_.sets[set].values.ranges().back().last > low_bits(bits.width()))
    return bad_input("set {} does not fit a guard of {} bits", name, bits.width());
  return Guard{std::move(bits), set};
}

Result<> EncodingReader::read_layout(std::string_view name, Words words) {
  const int64_t bits = words.empty() ? 0 : parse_integer(words[0]).value_or(0);
  if (bits < 1 || bits > kMaxLayoutBits || bits % (int64_t{8} * table_.units.size) != 0)
    return bad_input("layout {} needs its size first: a multiple of {} bits, at most {}", name,
                     8 * table_.units.size, kMaxLayoutBits);
  Layout layout;
  layout.name = name;
  layout.size = bits / 8;
  if (table_.scheme != nullptr && layout.size < table_.scheme->immediate_offset())
    return bad_input("layout {} is too short: a word of {} has at least {} bits", name,
                     table_.scheme->name(), table_.scheme->immediate_offset() * 8);
  bool guards = false;
  for (const std::string_view word : words.subspan(1)) {
    if (word == "if") {
      guards = true;
    } else if (word == "literal-inside" && layout.size >= kLiteralSize) {
      layout.literal_inside = true;
    } else if (table_.scheme != nullptr && word.starts_with("disp8*")) {
      const int64_t unit = parse_integer(cut(word, "*").second).value_or(0);
      if (unit < 1 || unit > 128)
        return bad_input("'{}' needs a unit from 1 to 128 bytes", printable(word, 40));
      layout.displacement_unit = unit;
    } else if (guards) {
      ENCFUZZ_TRY(guard, read_guard(word, layout));
      layout.guards.push_back(std::move(guard));
    } else {
      if (!layout.fields.empty() && table_.types[layout.fields.back().type].is_list())
        return bad_input("a register list must be the last field");
      ENCFUZZ_TRY(field, read_field(word, layout));
      layout.fields.push_back(std::move(field));
    }
  }
  if (layout.fields.size() > kMaxOperands) return bad_input("more than {} fields", kMaxOperands);
  if (!layouts_.add(name, table_.layouts.size()))
    return bad_input("layout {} is defined twice", name);
  used_bits_.push_back(layout.used_bits());
  table_.layouts.push_back(std::move(layout));
  return {};
}

Result<Form> EncodingReader::read_form(std::string_view row, Words& words) const {
  const uint32_t layout = layouts_.find(words[0]);
  if (layout == kNone)
    return bad_input("unknown layout '{}'; define it above its first use", printable(words[0], 40));
  words = words.subspan(1);
  return read_pattern(row, table_, layout, used_bits_[layout], words);
}

}  // namespace encfuzz
