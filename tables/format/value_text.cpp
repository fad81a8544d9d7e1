#include "tables/format/value_text.h"

#include <algorithm>
#include <array>
#include <optional>

#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr int64_t kMaxRun = int64_t{1} << kMaxLookupBits;
constexpr std::array<std::string_view, kLiteralModes> kLiteralNames = {
    "literal", "literal-signed", "literal-high", "literal-16", "literal-64"};

// A register name as its numbers and the text around them: D4_D5 is "D#_D#" with 4 and 5.
struct NumberedName {
  std::string skeleton;
  std::vector<int64_t> numbers;

  explicit NumberedName(std::string_view name) {
    for (size_t i = 0; i < name.size();) {
      size_t end = i;
      while (end < name.size() && is_digit(name[end])) ++end;
      const bool plain = end > i && end - i < 9 && (name[i] != '0' || end == i + 1);
      if (plain) numbers.push_back(parse_integer(name.substr(i, end - i)).value_or(0));
      end = std::max(end, i + 1);
      skeleton += plain ? "#" : name.substr(i, end - i);
      i = end;
    }
  }

  // By how much the numbers that change grow on the way to `other`; 0 if they do not grow alike.
  int64_t distance_to(const NumberedName& other) const {
    if (skeleton != other.skeleton) return 0;
    int64_t distance = 0;
    for (size_t i = 0; i < numbers.size(); ++i) {
      const int64_t change = other.numbers[i] - numbers[i];
      if (change != 0 && distance != 0 && change != distance) return 0;
      if (change != 0) distance = change;
    }
    return distance;
  }

  std::string toward(const NumberedName& other, int64_t offset) const {
    std::string name;
    size_t i = 0;
    for (const char c : skeleton) {
      if (c != '#') {
        name += c;
        continue;
      }
      name += std::to_string(numbers[i] + (numbers[i] == other.numbers[i] ? 0 : offset));
      ++i;
    }
    return name;
  }
};

Result<Value> parse_entry(std::string_view text, Registers& registers) {
  if (text == "!") return Value::excluded();
  if (const auto number = parse_integer(text)) return Value::imm(*number);
  if (const auto* mode = std::ranges::find(kLiteralNames, text); mode != kLiteralNames.end())
    return Value{mode - kLiteralNames.begin(), Value::Kind::literal};
  if (text.starts_with('@')) {
    const auto id = parse_integer(text.substr(1));
    if (id && static_cast<uint64_t>(*id) < registers.size()) return Value::reg(*id);
    return bad_input("{} is not the number of a declared register", printable(text, 40));
  }
  if (!is_identifier(text))
    return bad_input("'{}' is neither a number nor a register name", printable(text, 40));
  return Value::reg(registers.intern(text));
}

Result<std::vector<Value>> parse_range(std::string_view from, std::string_view to, int64_t step,
                                       Registers& registers) {
  ENCFUZZ_TRY(first, parse_entry(from, registers));
  if (from == to) return std::vector{first};
  ENCFUZZ_TRY(last, parse_entry(to, registers));
  const bool by_name = first.is_reg() && !from.starts_with('@');
  const NumberedName first_name(by_name ? from : "");
  const NumberedName last_name(by_name ? to : "");
  const int64_t distance =
      by_name ? first_name.distance_to(last_name) : wrapping_sub(last.number, first.number);
  if (first.kind != last.kind || (!first.is_reg() && first.kind != Value::Kind::imm) ||
      distance == 0 || distance % step != 0 || distance / step >= kMaxRun ||
      distance / step <= -kMaxRun)
    return bad_input("cannot count from {} to {} in steps of {}", printable(from, 40),
                     printable(to, 40), step);
  std::vector<Value> values;
  values.reserve(std::abs(distance / step) + 1);
  for (int64_t i = 0; i <= std::abs(distance / step); ++i) {
    const int64_t offset = distance < 0 ? -i * step : i * step;
    values.push_back(by_name ? Value::reg(registers.intern(first_name.toward(last_name, offset)))
                             : Value{wrapping_add(first.number, offset), first.kind});
  }
  return values;
}

std::string format_entry(const Value& value, const Registers& registers) {
  if (value.kind == Value::Kind::excluded) return "!";
  if (value.kind == Value::Kind::literal) return std::string(kLiteralNames[value.number]);
  return format_operand(value, registers);
}

// How far `to` lies from `from` within a run; 0 if no run holds both.
int64_t run_distance(const Value& from, const Value& to, const Registers& registers) {
  if (from.kind != to.kind) return 0;
  if (from.is_reg())
    return NumberedName(registers.name(from.number))
        .distance_to(NumberedName(registers.name(to.number)));
  const int64_t distance = wrapping_sub(to.number, from.number);
  const bool modest = distance > -(int64_t{1} << 46) && distance < int64_t{1} << 46;
  return from.kind == Value::Kind::imm && modest ? distance : 0;
}

}  // namespace

std::string format_operand(const Value& value, const Registers& registers) {
  if (value.is_reg())
    return static_cast<uint64_t>(value.number) < registers.size()
               ? registers.name(value.number)
               : fmt::format("@{}", value.number);
  if (value.kind == Value::Kind::literal)
    return fmt::format("lit({:#x})", static_cast<uint64_t>(value.number));
  return std::to_string(value.number);
}

std::vector<std::string> format_operands(std::span<const Value> values,
                                         const Registers& registers) {
  std::vector<std::string> texts;
  for (const Value& value : values) texts.push_back(format_operand(value, registers));
  return texts;
}

Result<Value> parse_operand(std::string_view text, const Registers& registers) {
  if (const auto number = parse_integer(text.substr(text.starts_with('#') ? 1 : 0)))
    return Value::imm(*number);
  if (text.starts_with("lit(") && text.ends_with(')'))
    if (const auto number = parse_integer(text.substr(4, text.size() - 5)))
      return Value{*number, Value::Kind::literal};
  if (const RegisterId id = registers.find(text); id != kNone) return Value::reg(id);
  for (RegisterId id = 0; id < registers.size(); ++id)
    if (lower_case(registers.name(id)) == lower_case(text)) return Value::reg(id);
  return bad_input("'{}' is neither a number nor a register of this table", printable(text, 60));
}

Result<std::vector<Value>> parse_run(std::string_view text, Registers& registers) {
  const auto [stepped, repeat_text] = cut(text, "*");
  const auto [range, step_text] = cut(stepped, "/");
  const int64_t repeat = text == stepped ? 1 : parse_integer(repeat_text).value_or(0);
  const int64_t step = stepped == range ? 1 : parse_integer(step_text).value_or(0);
  if (repeat < 1 || repeat > kMaxRun || step < 1)
    return bad_input("'{}' needs a positive number after * or /", printable(text, 60));

  const auto [from, to] = cut(range, "..");
  if (from == range && stepped != range)
    return bad_input("'{}' has a step but no range; write one as A..B/2", printable(text, 60));
  ENCFUZZ_TRY(values, parse_range(from, from == range ? from : to, step, registers));
  if (values.size() * repeat > kMaxRun)
    return bad_input("'{}' stands for more than {} values", printable(text, 60), kMaxRun);
  if (repeat == 1) return values;
  std::vector<Value> repeated;
  for (const Value& value : values) repeated.insert(repeated.end(), repeat, value);
  return repeated;
}

std::vector<std::string> format_runs(std::span<const Value> values, const Registers& registers) {
  struct Repeat {
    Value value;
    size_t count;
  };
  std::vector<Repeat> repeats;
  for (const Value& value : values) {
    if (repeats.empty() || repeats.back().value != value) repeats.push_back({value, 0});
    ++repeats.back().count;
  }

  std::vector<std::string> runs;
  for (size_t first = 0; first < repeats.size();) {
    const auto distance = [&](size_t from, size_t to) {
      return to < repeats.size() && repeats[to].count == repeats[from].count
                 ? run_distance(repeats[from].value, repeats[to].value, registers)
                 : 0;
    };
    const int64_t step = distance(first, first + 1);
    size_t last = first;
    while (step != 0 && distance(last, last + 1) == step &&
           distance(first, last + 1) == step * static_cast<int64_t>(last + 1 - first))
      ++last;
    if (last == first + 1) last = first;

    std::string run = format_entry(repeats[first].value, registers);
    if (last > first) run += ".." + format_entry(repeats[last].value, registers);
    if (last > first && std::abs(step) != 1) run += fmt::format("/{}", std::abs(step));
    if (repeats[first].count > 1) run += fmt::format("*{}", repeats[first].count);
    runs.push_back(std::move(run));
    first = last + 1;
  }
  return runs;
}

std::vector<std::string> format_runs(std::span<const RegisterId> ids, const Registers& registers) {
  std::vector<Value> values;
  for (const RegisterId id : ids) values.push_back(Value::reg(id));
  return format_runs(values, registers);
}

std::string escape_text(std::string_view text, bool one_word) {
  std::string escaped;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto c = static_cast<uint8_t>(text[i]);
    const bool outer = one_word || i == 0 || i + 1 == text.size();
    escaped += c < ' ' || c > '~' || c == '#' || c == '%' || (c == ' ' && outer)
                   ? fmt::format("%{:02x}", c)
                   : std::string(1, text[i]);
  }
  return escaped;
}

std::string unescape_text(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto code = text[i] == '%' && i + 2 < text.size()
                          ? parse_integer(fmt::format("0x{}", text.substr(i + 1, 2)))
                          : std::nullopt;
    plain += code ? static_cast<char>(*code) : text[i];
    if (code) i += 2;
  }
  return plain;
}

}  // namespace encfuzz
