// Finds out what an oracle makes of a whole row of a specification. A source leaves reserved
// values open, so one refused encoding says little.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "conformance/specification/reading.h"

namespace encfuzz {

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
  struct Example {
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
  std::vector<Example> accepted;
};

// A field with bits that change nothing in the decode, or cannot be changed at all.
struct IdleField {
  std::string name;
  Word ignored;  // None if the oracle refuses every other value.
  bool whole = false;
  Word example;
};

// One party's. It asks as it is asked and remembers, and its answers depend on no seed or order.
class Survey {
 public:
  Survey(const Specification& specification, const Batch& batch, size_t party)
      : specification_(&specification), batch_(&batch), party_(party) {}

  const Standing& standing(RowId row);
  const std::vector<IdleField>& idle_fields(RowId row);
  // If the party lacks the row: one of its features of which the party has no instruction.
  std::string_view missing_feature(RowId row);
  // Whether the reference describes the row's opcode, but does not decode it on this target.
  bool is_of_another_mode(RowId row) const;
  // Makes it ask again about rows.
  void forget();

 private:
  std::vector<Word> usual_candidates(RowId row) const;
  std::vector<Word> sparse_candidates(RowId row) const;
  void decode(std::span<const Word> words, bool with_reference) const;
  void try_words(RowId row, std::vector<Word> words, Standing& standing) const;
  Standing::Outcome outcome_of(RowId row, const Word& word, const Reading& reading,
                               RowId& other_row) const;
  std::vector<IdleField> find_idle_fields(RowId row, const Standing& standing) const;
  bool has_feature(std::string_view feature);

  const Specification* specification_;
  const Batch* batch_;
  size_t party_;
  std::map<RowId, Standing> standings_;
  std::map<RowId, std::vector<IdleField>> idle_fields_;
  std::map<std::string, bool, std::less<>> features_;
};

}  // namespace encfuzz
