// The files that libFuzzer mutates and saves. docs/fuzzing.md describes the format.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "conformance/run/checker.h"

namespace encfuzz {

// A record names rows and registers, and does not number them, so it outlives a new lift.
struct Record {
  enum class Type : uint8_t { bytes, operands, text, setting };
  Type type = Type::bytes;
  // Bytes; or `OPCODE OPERAND...` as `encode` takes them; or assembly text; or the setting of the
  // bytes before it, as `ADDRESS,SYNTAX,HEX`.
  std::string payload;
};

inline constexpr std::string_view kSavedInputMagic =
    "\xef"
    "z1";

// Enough to spread the cost of a call to each oracle, and of libFuzzer's own work on an input.
inline constexpr size_t kRecordsPerInput = 256;

// Any data is an input: without the magic it is one encoding, and a record cut short ends it.
std::vector<Record> parse_records(std::string_view data);
// Leaves out the records that do not fit.
std::string format_records(std::span<const Record> records, size_t limit);

Record bytes_record(const Encoding& bytes);
// The whole of a file.
std::string format_saved(const Input& input);
Encoding encoding_of(const Record& record);
Record operands_record(const Table& table, const Instruction& instruction);
std::optional<Instruction> instruction_of(const Table& table, const Record& record);

// Operands that the table encodes become bytes. Others become text, for an assembler to refuse.
std::vector<Case> cases_of(Checker& checker, std::span<const Record> records);

}  // namespace encfuzz
