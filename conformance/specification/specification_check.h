// validity, length and decode: an oracle reads bytes as a specification does.
#pragma once

#include <string>
#include <vector>

#include "conformance/findings/triage.h"
#include "conformance/specification/survey.h"

namespace encfuzz {

// One checker's use of one specification.
class SpecificationCheck {
 public:
  SpecificationCheck(const Specification& specification, Batch& batch, Triage& triage);

  // Names the suspect of each mismatch in which the specification contradicts one side alone.
  void arbitrate();
  // Adds triaged mismatches for what the others do not show already.
  void run();
  void forget();

  Survey& survey(size_t party) { return surveys_[party]; }

 private:
  // One party and one encoding.
  struct Subject {
    size_t party;
    size_t index;
    RowId row;  // The specification's.
    Word word;
    unsigned length;
    std::string_view text;
  };

  bool contradicts_party(size_t party, size_t index);
  bool contradicts_table(size_t index) const;
  bool is_outside(size_t index) const;
  bool fits_some_row(const Reading& reading, const Word& word) const;

  void check_case(size_t party, size_t index);
  bool is_redirected(size_t index, const Reading& reading) const;
  bool note_foreign(const Subject& subject);
  void check_refusal(const Subject& subject);
  void check_decode(const Subject& subject, const Reading& reading);
  void check_row(size_t party, size_t index, RowId row);
  void check_fields(size_t party, size_t index, RowId row);
  void report(const Subject& subject, Kind kind, Grade grade, std::string_view operand,
              std::string_view shape, std::string_view remark = "");

  const Specification& specification_;
  Batch& batch_;
  Triage& triage_;
  std::vector<Survey> surveys_;
  std::vector<Instruction> specified_;  // By case.
};

}  // namespace encfuzz
