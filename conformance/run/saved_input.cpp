#include "conformance/run/saved_input.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "tables/format/value_text.h"
#include "tables/hex.h"
#include "tables/io/text.h"
#include "tables/operand_sets.h"

namespace encfuzz {
namespace {

constexpr size_t kHeaderSize = 3;  // The type, and the size in two bytes.
constexpr size_t kMaxPayload = 0xffff;

// A fuzzer may have changed it, so what makes no sense is left out.
Setting setting_of(std::string_view payload, const Target& target) {
  const auto [address, rest] = cut(payload, ",");
  const auto [syntax, hex] = cut(rest, ",");
  const Encoding before = parse_hex(hex, {}).value_or(Encoding{});
  return {parse_integer(address).value_or(0) & low_bits(target.profile.address_bits),
          std::string(target.profile.find_syntax(syntax) == kNone ? "" : syntax),
          target.may_precede(before) ? before : Encoding{}};
}

// One printable instruction, and its labels: a directive could do anything to an assembler.
bool is_statement(std::string_view text, const Profile& profile) {
  if (text.size() >= ENCFUZZ_MAX_TEXT - 1 ||
      std::ranges::any_of(text, [](char c) { return c < ' ' || c > '~'; }))
    return false;
  const Line line = Line::parse(text, profile.assembly.comment);
  return line.instructions > 0 && is_plain_source(line.source);
}

}  // namespace

std::vector<Record> parse_records(std::string_view data) {
  if (data.empty()) return {};
  if (!data.starts_with(kSavedInputMagic))
    return {{Record::Type::bytes, std::string(data.substr(0, kMaxBytes))}};
  std::vector<Record> records;
  for (data.remove_prefix(kSavedInputMagic.size());
       data.size() >= kHeaderSize && records.size() < kRecordsPerInput;) {
    const auto byte = [&](size_t i) -> size_t { return static_cast<uint8_t>(data[i]); };
    const size_t size = byte(1) | (byte(2) << 8);
    if (byte(0) > static_cast<size_t>(Record::Type::setting) || size > data.size() - kHeaderSize)
      break;
    records.push_back(
        {static_cast<Record::Type>(byte(0)), std::string(data.substr(kHeaderSize, size))});
    data.remove_prefix(kHeaderSize + size);
  }
  return records;
}

std::string format_records(std::span<const Record> records, size_t limit) {
  if (limit < kSavedInputMagic.size()) return "";
  std::string data(kSavedInputMagic);
  for (const Record& record : records) {
    const size_t size = record.payload.size();
    if (size > kMaxPayload || data.size() + kHeaderSize + size > limit) continue;
    data += {static_cast<char>(record.type), static_cast<char>(size), static_cast<char>(size >> 8)};
    data += record.payload;
  }
  return data;
}

Record bytes_record(const Encoding& bytes) {
  return {Record::Type::bytes, {reinterpret_cast<const char*>(bytes.word.bytes()), bytes.size}};
}

std::string format_saved(const Input& input) {
  std::vector records = {input.text.empty() ? bytes_record(input.bytes)
                                            : Record{Record::Type::text, input.text}};
  if (const Setting& setting = input.setting; !setting.is_usual())
    records.push_back({Record::Type::setting, fmt::format("{:#x},{},{}", setting.address,
                                                          setting.syntax, to_hex(setting.before))});
  return format_records(records, SIZE_MAX);
}

Encoding encoding_of(const Record& record) {
  return Encoding::of(
      {reinterpret_cast<const uint8_t*>(record.payload.data()), record.payload.size()});
}

Record operands_record(const Table& table, const Instruction& instruction) {
  return {Record::Type::operands,
          fmt::format("{} {}", table.rows[instruction.row].name,
                      fmt::join(format_operands(instruction.operands, table.registers), " "))};
}

std::optional<Instruction> instruction_of(const Table& table, const Record& record) {
  const std::vector<std::string_view> words = split(record.payload, " ");
  if (record.type != Record::Type::operands || words.empty()) return std::nullopt;
  Instruction instruction;
  instruction.row = table.row_index.find(words[0]);
  if (!instruction.valid()) return std::nullopt;
  for (const std::string_view word : std::span(words).subspan(1)) {
    const auto operand = parse_operand(word, table.registers);
    if (!operand) return std::nullopt;
    instruction.operands.push_back(*operand);
  }
  return instruction;
}

std::vector<Case> cases_of(Checker& checker, std::span<const Record> records) {
  const Target& target = checker.target();
  std::vector<Case> cases;
  std::vector<Instruction> unencodable;
  for (const Record& record : records) {
    if (record.type == Record::Type::bytes && !record.payload.empty()) {
      cases.push_back({.input = target.input_of(encoding_of(record)), .whole_row = false});
    } else if (record.type == Record::Type::setting && !cases.empty()) {
      cases.back().input.setting = setting_of(record.payload, target);
    } else if (record.type == Record::Type::text && is_statement(record.payload, target.profile)) {
      cases.push_back({.input = {.text = record.payload}, .whole_row = false});
    } else if (const auto instruction = instruction_of(target.table, record)) {
      if (const auto bytes = target.encoder.encode(instruction->row, instruction->operands)) {
        cases.push_back({.input = {.bytes = *bytes}, .row = instruction->row, .whole_row = false});
      } else if (is_printable_set(target.table, target.encoder, *instruction)) {
        unencodable.push_back(*instruction);
      }
    }
  }
  for (Case& text : checker.observer.print_cases(unencodable)) {
    text.seeded = true;
    cases.push_back(std::move(text));
  }
  return cases;
}

}  // namespace encfuzz
