#include "tables/format/table_bytes.h"

#include <sys/mman.h>

#include <ranges>

#include "tables/scheme.h"

namespace encfuzz {
namespace {

template <typename Value, typename Struct>
concept Is = std::same_as<std::remove_const_t<Value>, Struct>;

// Defines `each_member(value, visit)`. It does not compile unless it lists every member.
#define ENCFUZZ_MEMBERS(Struct, ...)                      \
  void each_member(Is<Struct> auto& value, auto& visit) { \
    auto& [__VA_ARGS__] = value;                          \
    visit.all(__VA_ARGS__);                               \
  }
ENCFUZZ_MEMBERS(Word, limbs)
ENCFUZZ_MEMBERS(Units, size, big_endian, high_first)
ENCFUZZ_MEMBERS(Value, number, kind)
ENCFUZZ_MEMBERS(Type, name, entries, weights, members, lists)
ENCFUZZ_MEMBERS(Access, bits, fixed, field)
ENCFUZZ_MEMBERS(Usage, results, sources, category)
ENCFUZZ_MEMBERS(RegisterClass, name, members)
ENCFUZZ_MEMBERS(OperandInfo, type, register_class, tied_to, predicate, optional_def, early_clobber)
ENCFUZZ_MEMBERS(Signature, name, defs, operands)
ENCFUZZ_MEMBERS(Hints, flags, scheduling_class, target_flags)
ENCFUZZ_MEMBERS(Field, name, bits, type)
ENCFUZZ_MEMBERS(ValueSet::Range, first, last, rank)
ENCFUZZ_MEMBERS(NamedSet, name, values)
ENCFUZZ_MEMBERS(Guard, bits, set)
ENCFUZZ_MEMBERS(Layout, name, size, literal_inside, displacement_unit, fields, guards)
ENCFUZZ_MEMBERS(Form, layout, mask, fixed, should_be, fallback, example)
ENCFUZZ_MEMBERS(Row, name, mnemonic, signature, size, flags, uses, defs, unseen_uses, unseen_defs,
                hints, usage, features, pseudo, partial, inherited, shared, erratum, forms, line)
ENCFUZZ_MEMBERS(Match, opcode, mnemonic, predicates, operands, line, conversion)
ENCFUZZ_MEMBERS(Definition, places, fields)
ENCFUZZ_MEMBERS(Table, target, origin, origin_version, complete, shows_early_clobber, processor,
                units, scheme, registers, parts, classes, signatures, types, sets, layouts, rows,
                row_index, matches, definitions)
#undef ENCFUZZ_MEMBERS

template <typename T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

// Numbers take seven bits to a byte.
struct ByteWriter {
  void all(const auto&... values) { (put(values), ...); }

  template <typename T>
  void put(const T& value) {
    if constexpr (Number<T>) {
      auto rest = static_cast<uint64_t>(value);
      for (; rest >= 0x80; rest >>= 7) bytes += static_cast<char>(rest | 0x80);
      bytes += static_cast<char>(rest);
    } else if constexpr (std::ranges::range<T>) {
      put(value.size());
      for (const auto& element : value) put(element);
    } else {
      each_member(value, *this);
    }
  }
  void put(const std::string& text) {
    put(text.size());
    bytes += text;
  }
  template <typename T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <typename Key, typename Mapped>
  void put(const std::pair<Key, Mapped>& entry) {
    all(entry.first, entry.second);
  }
  void put(const BitField& field) { put(field.positions()); }
  void put(const ValueSet& set) { put(set.ranges()); }
  void put(const NameIndex& /*index*/) {}
  void put(const Scheme* scheme) { put(std::string(scheme != nullptr ? scheme->name() : "")); }
  void put(const Registers& registers) {
    put(registers.size());
    for (RegisterId id = 0; id < registers.size(); ++id) put(registers.name(id));
  }

  std::string bytes;
};

// Rows are large, and a fault for each page of them would take as long as all the rest.
void prefer_huge_pages(std::vector<Row>& rows) {
  constexpr size_t page = 4096;
  void* start = rows.data();
  size_t size = rows.capacity() * sizeof(Row);
  if (std::align(page, page, start, size) != nullptr) madvise(start, size, MADV_HUGEPAGE);
}

struct ByteReader {
  void all(auto&... values) { (get(values), ...); }

  template <typename T>
  T take() {
    T value{};
    get(value);
    return value;
  }

  template <typename T>
  void get(T& value) {
    if constexpr (Number<T>) {
      uint64_t number = *at & 0x7f;
      for (unsigned shift = 7; *at++ >= 0x80; shift += 7) number |= uint64_t{*at & 0x7fU} << shift;
      value = static_cast<T>(number);
    } else if constexpr (requires { typename T::mapped_type; }) {
      for (auto left = take<size_t>(); left > 0; --left) get(value[take<typename T::key_type>()]);
    } else {
      each_member(value, *this);
    }
  }
  template <typename T>
  void get(std::vector<T>& values) {
    const auto size = take<size_t>();
    values.reserve(size);
    if constexpr (Is<T, Row>) prefer_huge_pages(values);
    while (values.size() < size) get(values.emplace_back());
  }
  template <typename T, size_t Size>
  void get(std::array<T, Size>& values) {
    for (T& value : std::span(values).first(take<size_t>())) get(value);
  }
  void get(std::string& text) {
    const auto size = take<size_t>();
    if (size > 0) text.assign(reinterpret_cast<const char*>(std::exchange(at, at + size)), size);
  }
  template <typename T>
  void get(std::optional<T>& value) {
    if (take<bool>()) value = take<T>();
  }
  void get(BitField& field) { field = BitField(take<std::vector<uint8_t>>()); }
  void get(ValueSet& set) {
    for (const auto& range : take<std::vector<ValueSet::Range>>())
      set.append(range.first, range.last);
  }
  void get(NameIndex& /*index*/) {}
  void get(const Scheme*& scheme) { scheme = find_scheme(take<std::string>()); }
  void get(Registers& registers) {
    for (auto left = take<size_t>(); left > 0; --left) registers.intern(take<std::string>());
  }

  const uint8_t* at;
};

}  // namespace

std::string bytes_of_table(const Table& table) {
  ByteWriter writer;
  writer.put(table);
  return std::move(writer.bytes);
}

Table table_of_bytes(std::string_view bytes) {
  auto table = ByteReader{reinterpret_cast<const uint8_t*>(bytes.data())}.take<Table>();
  table.row_index.reserve(table.rows.size());
  for (RowId row = 0; row < table.rows.size(); ++row)
    table.row_index.add(table.rows[row].name, row);
  return table;
}

}  // namespace encfuzz
