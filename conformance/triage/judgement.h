// What triage makes of a batch's differences.
#pragma once

#include <string>
#include <vector>

#include "conformance/compare/comparison.h"
#include "conformance/triage/rules.h"

namespace encfuzz {

// Why the blame falls where it does.
enum class Evidence : uint8_t {
  none,
  death,
  contradiction,  // Between two of the suspect's own answers.
  one_text,       // It prints one text for encodings that the other side tells apart.
  own_assembler,  // The reference's assembler makes the bytes that its decoder refuses.
  own_text,       // Its text has a register that its accesses lack.
  table_changed,  // The table was lifted from this oracle, so one of the two has changed.
  partial_row,
  erratum,
  witness,
  other_decoder,  // One of another lineage sides against the suspect.
  rule,
  earlier_answers,
  read_back,  // Only the other side's bytes decode to the line.
  execution,
};

inline constexpr std::array<std::string_view, 15> kEvidenceNames = {
    "none",          "death",         "contradiction",   "one-text",  "own-assembler",
    "own-text",      "table-changed", "partial-row",     "erratum",   "witness",
    "other-decoder", "rule",          "earlier-answers", "read-back", "execution"};

struct Suspicion {
  Blame blame = Blame::both;
  Evidence evidence = Evidence::none;
  uint32_t source = kNone;  // The witness or the other decoder.
};

struct Cause {
  std::string id;      // Of the finding on this target.
  std::string shared;  // The same on each target of the back end.
};

struct Judgement {
  Grade grade = Grade::medium;
  Suspicion suspicion;
  uint32_t rule = kNone;
  std::string_view feature;  // By which the rule groups.
  uint32_t owner = 0;        // The oracle whose fault it is, or else the one that differs.
  const Cause* cause = nullptr;
  bool consequence = false;  // Of another difference on the same case, whose cause it has.
  bool valid = false;        // The input is an instruction that can be written in assembly.
  uint16_t registers = 0;    // Those of all its case's differences of this cause.
  bool known = false;        // To the baseline, or from the older build.
};

// A batch with its differences and their judgements.
struct Triaged {
  size_t size() const { return judgements.size(); }
  const Difference& operator[](size_t at) const { return comparison.differences[at]; }

  // A death on a question that no case stands for is as much luck as a sample.
  bool is_seeded(size_t at) const {
    return !(*this)[at].index || seen.cases[*(*this)[at].index].seeded;
  }

  const Observations& seen;
  Comparison comparison;
  std::vector<Judgement> judgements;  // By difference.
};

}  // namespace encfuzz
