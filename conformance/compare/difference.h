// A difference between two answers about one input, as values.
#pragma once

#include <optional>
#include <string>

#include "conformance/compare/sort.h"
#include "conformance/observe/case.h"

namespace encfuzz {

// What one side has at the place where the two differ.
struct Datum {
  enum class Type : uint8_t { none, number, name, reg };

  static Datum of(int64_t number) { return {Type::number, number, std::to_string(number)}; }
  static Datum of(std::string_view name) { return {Type::name, 0, std::string(name)}; }
  static Datum of(const Value& value, const Registers& registers);

  bool is_number() const { return type == Type::number; }

  Type type = Type::none;
  int64_t number = 0;
  std::string text;  // As that side spells it.
};

// One side's instruction, as far as it gave one.
struct Side {
  Datum datum;
  uint8_t length = 0;  // 0 if it has no instruction.
  std::string text;
  std::string opcode;
  std::string operands;  // Between spaces, where the difference is in them.
  Encoding bytes;        // Where it made them.
};

// The place of a death on bytes that end before their instruction does.
inline constexpr std::string_view kCutShort = "input cut short";

// Where in an instruction a difference is. All but `operand` belong to its cause, and so must be
// the same in every case of one fault.
struct Place {
  std::string type;   // Of the operand or the field, the role of a register, or a feature.
  std::string name;   // What else tells causes apart: a property, a bank of registers, a mnemonic.
  std::string field;  // The bits that it comes from, as the manual numbers them.
  int operand = -1;   // From 0, among the decoded ones.
};

// How the actual value stands to the expected one.
enum class Relation : uint8_t {
  other,
  missing,
  extra,
  negated,
  signedness,  // The same bits, read with and without a sign.
  truncated,
  scaled,
  off_by,
  swapped,
};

inline constexpr std::array<std::string_view, 9> kRelationNames = {
    "other",     "missing", "extra",  "negated", "signedness",
    "truncated", "scaled",  "off-by", "swapped"};

Relation relation_of(int64_t expected, int64_t actual);

// What makes a difference a note, whatever any rule says.
enum class Allowance : uint8_t {
  none,
  partial_row,     // The table says that the row is inexact.
  undescribed,     // The table or the witness does not claim to have these encodings.
  unpredictable,   // The architecture does not define them.
  older_version,   // The oracle is older than what it is set against.
  missing_opcode,  // The oracle has no such opcode or extension.
  unknown_opcode,  // Its counterpart has none.
  other_mode,      // The row is for another mode or processor.
  alias,           // It may be another name for the same.
  hint,            // It only guides code generation.
  meaningless,     // The operands were guessed.
  same_text,       // Two encodings or opcodes have one text.
  warned,          // The assembler warns of it.
};

inline constexpr std::array<std::string_view, 13> kAllowanceNames = {
    "none",           "partial-row",    "undescribed", "unpredictable", "older-version",
    "missing-opcode", "unknown-opcode", "other-mode",  "alias",         "hint",
    "meaningless",    "same-text",      "warned"};

struct Difference {
  const SortFacts& facts() const { return facts_of(sort); }
  Kind kind() const { return facts().kind; }
  Against against() const { return facts().against; }

  // The oracle's own text for the input.
  const std::string& own_text() const {
    if (!input.text.empty()) return input.text;
    return facts().operation == ENCFUZZ_ENCODE || facts().operation == ENCFUZZ_ASSEMBLE
               ? expected.text
               : actual.text;
  }

  Sort sort = Sort::death;
  uint32_t oracle = 0;
  uint32_t counterpart = kNone;  // The other oracle, or the witness.
  Place place;
  // `actual` is the oracle's. Of a round trip, `expected` is where it began.
  Side expected;
  Side actual;
  Relation relation = Relation::other;
  Allowance allowance = Allowance::none;
  std::string message;                  // The oracle's own words, or a death's.
  std::optional<std::string> features;  // Those that the question was asked with.
  std::string source;                   // The line of a table or of a test that brought it up.
  std::vector<std::string> proof;       // Of an effect that was seen: the parts of its Proof.
  uint32_t refuted = kNone;             // The side that running the case shows to be wrong.
  uint16_t offset = 0;                  // Of the place in the expected text, from 1.
  uint8_t stage = 0;                    // Of a death: the operation that it came in,
  uint8_t manner = 0;                   // and how.
  uint8_t registers = 0;        // Of an access: how many smallest parts of registers it stands for.
  bool side_effects = false;    // Of an effect that was seen: the descriptor says that it has some.
  bool every_encoding = false;  // Of a refusal: the oracle takes nothing of the row.
  bool of_table = false;        // Against a witness: the user's table differs, and not the oracle.

  uint8_t edition = 1;  // Of the checks and cases: the first that could show it.

  Input input;  // Without the bytes that nobody read.
  std::string opcode;
  RowId row = kNoRow;
  std::optional<size_t> index;  // Of the case in its batch. A death may have none.
};

}  // namespace encfuzz
