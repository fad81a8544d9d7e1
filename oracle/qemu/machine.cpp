#include "oracle/qemu/machine.h"

#include <algorithm>

#include "oracle/qemu/guest/protocol.h"
#include "tables/format/value_text.h"
#include "tables/hex.h"
#include "tables/io/toml_file.h"

namespace encfuzz {
namespace {

constexpr std::array<std::string_view, 3> kHoldsNames = {"addresses", "numbers", "bits"};

// Such as `31:28 7`, each moved up by `shift`.
std::optional<UnitBits> parse_unit_bits(const Machine& machine, std::string_view text, int64_t size,
                                        int64_t shift) {
  UnitBits bits{};
  for (const std::string_view run : split(text, " ")) {
    const auto [first, last] = cut(run, ":");
    const auto high = parse_integer(first);
    const auto low = last.empty() ? high : parse_integer(last);
    if (!high || !low || *low < 0 || *high < *low || *high >= size * 8 || *low + shift < 0 ||
        *high + shift >= size * 8)
      return std::nullopt;
    for (int64_t bit = *low + shift; bit <= *high + shift; ++bit)
      bits[machine.place_of(bit / 8, size)] |= 1U << (bit % 8);
  }
  return bits;
}

// `noreg` stands for a register that has no such name.
Result<std::vector<std::string>> parse_register_names(std::string_view text) {
  Registers registers;
  std::vector<std::string> names;
  for (const std::string_view word : split(text, " ")) {
    ENCFUZZ_TRY(values, parse_run(word, registers));
    for (const Value& value : values) names.push_back(format_operand(value, registers));
  }
  return names;
}

Result<> read_registers(const toml::table& table, Machine& machine) {
  TomlKeys keys(table);
  Machine::Unit unit;
  std::vector<std::string> names;
  std::vector<std::string> bits;
  std::string holds = "bits";
  std::string set;
  int64_t size = 1;
  int64_t shift = 0;
  bool overlays = false;
  keys.require("size");
  keys.get("size", size, 1, sizeof(UnitBits));
  keys.get("names", names);
  keys.get("bits", bits);
  keys.get("shift", shift, -64, 64);
  keys.get("overlays", overlays);
  keys.get("holds", holds);
  keys.get("values", unit.values);
  keys.get("set", set);
  keys.get("piecewise", unit.piecewise);
  const auto* holding = std::ranges::find(kHoldsNames, holds);
  if (holding == kHoldsNames.end()) keys.fail("holds", "must be addresses, numbers or bits");
  if (overlays && size > machine.state_size) keys.fail("overlays", "has nothing before it");
  if (bits.empty()) bits.assign(names.size(), fmt::format("{}:0", (size * 8) - 1));
  if (bits.size() != names.size()) keys.fail("bits", "must have an entry for each of `names`");
  const auto set_bits = parse_unit_bits(machine, set, size, 0);
  if (!set_bits) keys.fail("set", "must name bits of the register, as in `31:28 7`");
  ENCFUZZ_CHECK(keys.finish());
  unit.holds = static_cast<Machine::Holds>(holding - kHoldsNames.begin());
  unit.size = size;
  unit.set = set_bits.value_or(UnitBits{});
  unit.offset = machine.state_size - (overlays ? size : 0);
  machine.state_size = unit.offset + size;

  const size_t first = machine.units.size();
  for (size_t view = 0; view < names.size(); ++view) {
    const auto each = parse_register_names(names[view]);
    if (!each) keys.fail("names", each.error().message);
    if (each && view > 0 && first + each->size() > machine.units.size())
      keys.fail("names", "has more names in a later entry than in the first");
    ENCFUZZ_CHECK(keys.finish());
    for (int64_t i = 0; i < std::ssize(*each); ++i) {
      const auto own = parse_unit_bits(machine, bits[view], size, shift * i);
      if (!own) keys.fail("bits", "must name bits of the register, as in `31:28 7`");
      ENCFUZZ_CHECK(keys.finish());
      unit.bits = own.value_or(UnitBits{});
      unit.name = (*each)[i];
      if (unit.name != "noreg")
        machine.slices[unit.name].push_back({static_cast<uint32_t>(first + i), unit.bits});
      if (view > 0) continue;
      if (each->size() > 1) unit.bank = (*each)[0];
      machine.units.push_back(unit);
      machine.state_size = unit.offset + size;
      if (shift == 0) unit.offset += size;
    }
  }
  return {};
}

void get_bytes(TomlKeys& keys, std::string_view key, Encoding& bytes) {
  std::string hex;
  keys.get(key, hex);
  if (hex.empty()) return;
  const Result<Encoding> parsed = parse_hex(hex, {});
  if (parsed && parsed->size <= 4) bytes = *parsed;
  if (!parsed || parsed->size > 4) keys.fail(key, "must be the hex of up to four bytes");
}

Result<> read_machine_part(const toml::table& table, Machine& machine) {
  TomlKeys keys(table);
  keys.get("guest", machine.guest);
  if (machine.guest.contains('/')) keys.fail("guest", "must be the name of a guest program");
  keys.get("big_endian", machine.big_endian);
  keys.get("address_size", machine.address_size, 4, 8);
  keys.get("alignment", machine.alignment, 1, 4);

  get_bytes(keys, "trap", machine.trap);
  get_bytes(keys, "delay_slot", machine.delay_slot);
  keys.get("steps", machine.steps);
  keys.get("privileged", machine.privileged);
  keys.get("needs_mode", machine.needs_mode);
  keys.get("counter", machine.counter);
  keys.get("flags", machine.flags);
  std::vector<std::string> calls;
  keys.get("system_calls", calls);
  for (const std::string& text : calls) {
    const auto pattern = BitPattern::parse(text, {.size = 1, .high_first = machine.big_endian});
    if (pattern) machine.system_calls.push_back(*pattern);
    if (!pattern) keys.fail("system_calls", "must spell whole bytes with 0, 1 and . for any bit");
  }
  for (const toml::table* entry : keys.tables("registers"))
    ENCFUZZ_CHECK(read_registers(*entry, machine));
  std::map<std::string, std::string, std::less<>> set;
  keys.get("set", set);
  for (const auto& [name, text] : set) {
    const auto unit = std::ranges::find(machine.units, name, &Machine::Unit::name);
    const auto bits =
        unit == machine.units.end() ? std::nullopt : parse_unit_bits(machine, text, unit->size, 0);
    if (bits) unit->set = *bits;
    if (!bits) keys.fail("set", "must give bits of registers that come before it");
  }
  return keys.finish();
}

}  // namespace

bool overlap(const UnitBits& a, const UnitBits& b) {
  return !std::ranges::equal(a, b, [](uint8_t x, uint8_t y) { return (x & y) == 0; });
}

Result<Machine> Machine::read(const std::filesystem::path& path) {
  Machine machine;
  ENCFUZZ_TRY(parts, read_toml_with_includes(path));
  for (const toml::table& part : parts) ENCFUZZ_CHECK(read_machine_part(part, machine));
  if (machine.guest.empty() || machine.trap.size == 0 || machine.system_calls.empty() ||
      machine.units.empty())
    return bad_input("{}: it needs `guest`, `trap`, `system_calls` and `registers`", path.string());
  if (machine.state_size > GUEST_MAX_STATE)
    return bad_input("{}: its registers have {} bytes, and a guest takes {}", path.string(),
                     machine.state_size, static_cast<int>(GUEST_MAX_STATE));
  return machine;
}

bool Machine::has_system_call(std::span<const uint8_t> code) const {
  for (size_t at = 0; at < code.size(); at += alignment)
    for (const BitPattern& pattern : system_calls)
      if (at + pattern.size <= code.size() &&
          pattern.begins(Encoding::of(code.subspan(at, pattern.size))))
        return true;
  return false;
}

std::string Machine::value_in(const State& state, const Unit& unit) const {
  std::string digits;
  for (uint32_t byte = unit.size; byte-- > 0;) {
    const uint32_t at = place_of(byte, unit.size);
    digits += fmt::format("{:02x}", state[unit.offset + at] & unit.bits[at]);
  }
  return "0x" + digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1));
}

}  // namespace encfuzz
