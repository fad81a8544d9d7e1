// What an oracle makes of a whole row of a specification.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tables/table.h"

namespace encfuzz {

// A field with bits that change nothing in the decode, or cannot be changed at all.
struct IdleField {
  std::string name;
  Word ignored;  // None if the oracle refuses every other value.
  bool whole = false;
  Word example;
};

// A field whose bits change another operand than the one that it is named for.
struct MisplacedField {
  std::string name;
  BitField bits;
  std::string instead;  // The name of the operand or the field that they stand for.
  Word example;
  std::string text;
};

struct Standing {
  // The best that any of the row's encodings got, the worst first.
  enum class Outcome : uint8_t {
    unanswered,
    refused,
    other_mnemonic,
    other_length,
    other_row,  // Read as another row that has the encoding too.
    alias,
    own,
  };

  struct Accepted {
    Word word;
    uint64_t fingerprint = 0;  // Of the decode; 0 if it has neither text nor operands.
  };

  bool has_row() const { return outcome >= Outcome::alias; }

  Outcome outcome = Outcome::unanswered;
  // An encoding with that outcome, and the decode.
  Word word;
  unsigned length = 0;
  std::string text;
  RowId other_row = kNoRow;
  std::vector<Accepted> accepted;

  // If the oracle lacks the row: one of its features of which the oracle has no instruction.
  std::optional<std::string> missing_feature;
  // The reference describes the row's opcode, but does not decode it on this target.
  bool is_of_another_mode = false;
  std::optional<std::vector<IdleField>> idle_fields;  // Known for the rows of plain cases.
  std::vector<MisplacedField> misplaced_fields;       // Likewise.
  std::vector<std::string> unplaced_fields;           // Nothing told which operand they are.
};

}  // namespace encfuzz
