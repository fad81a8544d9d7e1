// Findings: mismatches grouped by cause.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "conformance/batch.h"

namespace encfuzz {

// One case that shows a finding.
struct Witness {
  Input input;
  std::string opcode;
  std::string detail;
  std::vector<std::string> suspects;
  std::string evidence;
  uint8_t rank = 0;     // The lower, the plainer.
  std::string against;  // As in a baseline entry.
};

// Where one oracle series shows a finding.
struct Reach {
  Witness witness;
  // For each opcode, whether only seeded cases showed it, so that another seed might not.
  std::map<std::string, bool, std::less<>> opcodes;

  // Set against a baseline.
  std::string baseline_id;  // Of the entry that has the cause, if any.
  std::vector<std::string> new_opcodes;
};

struct Finding {
  static constexpr size_t kMaxExamples = 8;

  std::string id;
  Kind kind = Kind::crash;
  Grade grade = Grade::medium;
  std::string stage;
  std::string operand;
  std::string summary;
  std::string reason;  // From the rule that named the cause.
  uint64_t count = 0;
  std::map<std::string, Reach> reaches;  // By series.
  std::set<Input> examples;
  std::map<uint32_t, Input>
      triggers;  // By layout: a seeded case to try on the layout's other rows.

  bool repeatable = true;  // Fresh oracles show it on an example alone.
  bool known = false;
  std::string verdict;
  std::string comment;

  const Witness& witness() const;
  std::vector<std::string> opcodes() const;
  // The witness's, and then those of other oracle versions that show the finding.
  std::vector<std::string> suspects() const;
};

// Rests on the target, the kind, the stage, the operand's type and the shape of the difference.
std::string finding_id(std::string_view target, Kind kind, Grade grade, std::string_view cause);
std::string finding_id(const Batch& batch, const Mismatch& mismatch);

// Groups mismatches. The result does not depend on the order in which they come.
class Tally {
 public:
  using Causes = std::unordered_map<std::string, Finding>;  // By the text that the id is a hash of.

  Tally() = default;
  Tally(Causes causes, std::map<uint32_t, uint64_t> rule_hits)
      : findings_(std::move(causes)), rule_hits_(std::move(rule_hits)) {}

  void add(const Batch& batch, const Mismatch& mismatch);
  void add_all(const Batch& batch) {
    for (const Mismatch& mismatch : batch.mismatches) add(batch, mismatch);
  }
  void merge(Tally&& other);

  // New faults first, the gravest leading; then known faults; then notes.
  std::vector<Finding> findings() const;
  const Causes& causes() const { return findings_; }
  const std::map<uint32_t, uint64_t>& rule_hits() const { return rule_hits_; }

 private:
  Causes findings_;
  std::map<uint32_t, uint64_t> rule_hits_;
  std::string key_;
};

void sort_findings(std::vector<Finding>& findings);

}  // namespace encfuzz
