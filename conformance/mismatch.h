// What goes into the checker, and what comes out.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "tables/table.h"

namespace encfuzz {

enum class Kind : uint8_t {
  crash,
  length,
  validity,
  decode,
  reencode,
  reassemble,
  descriptor,
  effects,
  feature,
};
inline constexpr std::array<std::string_view, 9> kKindNames = {
    "crash",      "length",     "validity", "decode", "reencode",
    "reassemble", "descriptor", "effects",  "feature"};
using KindSet = uint16_t;  // A bit for each.
constexpr KindSet bit_of(Kind kind) { return 1U << static_cast<unsigned>(kind); }

// A fault has a severity, gravest first. A note has instead the reason why it is not a fault.
enum class Grade : uint8_t {
  critical,  // An oracle dies.
  high,      // Bytes or text silently come to mean another instruction.
  medium,  // A valid instruction is refused, an invalid one accepted, or its description is wrong.
  low,     // An invalid instruction is decoded, but cannot be assembled.
  skew,
  unpredictable,
  second_encoding,
  convention,
  table_gap,
  unconfirmed,  // Only stored reports and users' rules have it.
};
inline constexpr std::array<std::string_view, 10> kGradeNames = {
    "critical",        "high",       "medium",    "low",        "skew", "unpredictable",
    "second-encoding", "convention", "table-gap", "unconfirmed"};

constexpr bool is_fault(Grade grade) { return grade <= Grade::low; }
constexpr std::string_view name_of(Kind kind) { return kKindNames[static_cast<size_t>(kind)]; }
constexpr std::string_view name_of(Grade grade) { return kGradeNames[static_cast<size_t>(grade)]; }

// Bytes for the decoders or, if `text` is not empty, a line for the assemblers.
struct Input {
  uint8_t lead = 0;  // The size of an instruction at the front that opens a block for the next.
  Encoding bytes;
  std::string text;

  friend bool operator==(const Input&, const Input&) = default;
  friend auto operator<=>(const Input&, const Input&) = default;
};

struct Case {
  Input input;
  RowId row = kNoRow;     // The row that the case was made for, if any.
  bool assemble = true;   // Assembly is the costly check, and has a budget.
  bool whole_row = true;  // Also compare what does not depend on the operands.
  bool seeded = true;     // A run with another seed would not have this case.
};

// Who is suspected. The reference is the oracle that the others are compared with.
enum class Blame : uint8_t { party, reference, table, party_and_reference, party_and_table };

// What a check sets a party against.
enum class Against : uint8_t { itself, table, oracle };

struct Mismatch {
  Kind kind = Kind::crash;
  Grade grade = Grade::medium;
  size_t party = 0;
  // With the kind and the oracle's name, these three identify the cause. They must not hold values
  // that differ between cases of one cause.
  std::string_view stage;
  std::string operand;
  std::string shape;  // Reads as a sentence after the oracle's name.

  std::string detail;  // This case's own values.
  Blame blame = Blame::party;
  std::string_view evidence;

  // The checker fills in the rest.
  size_t index = 0;    // Of the case in its batch.
  bool stray = false;  // A death on a question that no case stands for, and so has no index.
  bool seeded = true;
  Against against = Against::itself;
  Input input;  // Without the bytes that nobody read.
  std::string opcode;
  RowId row = kNoRow;
  std::string_view text;  // The party's, until the next batch.
  uint32_t rule = kNone;
};

}  // namespace encfuzz
