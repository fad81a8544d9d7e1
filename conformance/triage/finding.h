// A finding: the differences of one cause.
#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "conformance/triage/judgement.h"

namespace encfuzz {

// One case that shows a finding. A stored report keeps only its input and its opcode.
struct Example {
  Difference difference;
  Suspicion suspicion;
  uint8_t rank = 0;    // The lower, the plainer.
  bool known = false;  // A case that is new comes before any that is not.
};

// Where one oracle series has a finding.
struct Reach {
  uint8_t edition_on(std::string_view opcode) const {
    const auto found = editions.find(opcode);
    return found == editions.end() ? 1 : found->second;
  }
  // Call it before the opcode is added. A finding without any has its edition under no name.
  void add_edition(const std::string& opcode, uint8_t edition, bool is_first) {
    if (edition > 1 && (is_first || edition < edition_on(opcode))) editions[opcode] = edition;
    if (edition == 1 && !editions.empty()) editions.erase(opcode);
  }

  Example example;
  Kind kind = Kind::crash;  // Of the example.
  // What it takes besides: `itself`, an oracle's series, or a table's name. Empty if unknown.
  std::string against;
  std::string source;  // The origin of the witness that it takes, if any.
  // For each opcode, whether only seeded cases showed it, so that another seed might not.
  std::map<std::string, bool, std::less<>> opcodes;
  KindSet unseeded_kinds = 0;
  // For the opcodes on which only later editions of the checks show it, the first such edition.
  std::map<std::string, uint8_t, std::less<>> editions;
  // For each opcode, the most registers that one case without a seed has wrong accesses of.
  std::map<std::string, uint16_t, std::less<>> wrong_registers;
  uint32_t oracles = 0;  // A bit for each of the run's that has it.

  // Set against a baseline, or an older build.
  std::vector<std::string> baseline_ids;  // Of the entries that have the cause.
  std::set<std::string> new_opcodes;
  std::set<std::string> unlisted_opcodes;  // Known all the same, since only seeded cases show them.
};

// One part of the smallest condition that tells a finding's cases from the sound ones beside them.
struct Clause {
  enum class Test : uint8_t {
    one_of,
    none_of,
    negative,
    at_least,
    at_most,
    between,
    same_as,
    some
  };

  std::string field;  // Its name, or else empty.
  std::string bits;
  size_t operand = 0;
  bool is_register = false;
  Test test = Test::some;
  std::vector<std::string> values;  // For `same_as`, the other field's bits.
};

// What the table, an oracle or a witness makes of an input.
struct View {
  std::string source;
  std::string status;
  unsigned length = 0;  // 0 if it has no instruction.
  std::string opcode;
  std::vector<std::string> operands;
  std::string text;
  std::string effects;
  std::string message;  // Of a death, or an assembler's.
  std::vector<std::string> detail = {};
  std::string bytes = {};  // What an assembler made of a text, in hex. `text` is then their decode.
  // The registers read, and those written. A stored report has them only within `effects`.
  std::array<std::vector<std::string>, 2> accessed = {};

  friend bool operator==(const View&, const View&) = default;
};

// What a report says of a finding. It is empty until then.
struct Wording {
  std::string summary;
  std::string mnemonic;
  std::string expected;
  std::string actual;
  std::string condition;
  std::string proof;  // The runs that show an effect.
  std::string detail;
  std::string evidence;
  std::vector<std::string> suspects;
  std::string stage;
  std::string operand;
  std::string shape;
  std::string aspect;
  std::string relation;
  // Of two texts: the piece of each that differs, and where the first has it, from 1.
  std::string expected_piece;
  std::string actual_piece;
  unsigned column = 0;
  std::string diagram;
  std::vector<std::string> commands;  // `encfuzz repro` is the last.
  std::vector<std::string> outputs;   // Of those before it, as they were run.
  std::string unproven;               // Why a fault has no such command.
};

struct Finding {
  static constexpr size_t kMaxExamples = 8;

  bool is_new_fault() const { return is_fault(grade) && !known; }
  const Reach& first_reach() const;  // The one with the plainest example.
  const Example& example() const { return first_reach().example; }
  Kind kind() const { return first_reach().kind; }
  const Input& input() const { return example().difference.input; }
  const std::string& opcode() const { return example().difference.opcode; }
  std::vector<std::string> opcodes() const;

  std::string id;
  std::string cause;  // Equal for findings of one cause on different targets.
  KindSet kinds = 0;  // All that it shows as.
  Grade grade = Grade::medium;
  bool valid = false;  // It shows on a valid instruction.
  uint64_t count = 0;
  std::string rule;  // That names the cause, if one does.
  std::string reason;
  std::string feature;
  std::map<std::string, Reach> reaches;  // By series.
  std::set<Input> examples;
  std::map<uint32_t, Input>
      triggers;  // By layout: a seeded case to try on the layout's other rows.

  // Known once a run has concluded.
  bool repeatable = true;  // Fresh oracles show it on an example alone.
  std::vector<Clause> condition;
  std::vector<View> views;
  bool known = false;
  bool later_check = false;  // It passes for known, since the baseline is older than its check.
  std::string verdict;
  std::string comment;
  Wording words;
};

// Whether `a` is the better one to show.
bool is_plainer(const Example& a, const Example& b);

// The result does not depend on the order of the two.
void merge(Finding& finding, const Finding& more);

// What a maintainer fixes first: on a valid instruction; silently wrong, or a crash; many opcodes.
// Lower comes first.
std::tuple<bool, Grade, int64_t> rank_of(const Finding& finding);

// New faults first, by rank; then known faults; then notes.
void sort_findings(std::vector<Finding>& findings);

}  // namespace encfuzz
