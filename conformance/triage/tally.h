// What cases add up to. The sum does not depend on the order in which they come.
#pragma once

#include <unordered_map>

#include "conformance/observe/observer.h"
#include "conformance/triage/baseline_file.h"
#include "conformance/triage/finding.h"
#include "conformance/triage/participants.h"

namespace encfuzz {

// What a tally needs to know of its run.
struct Grouping {
  const Rules& rules;
  const Participants& participants;
};

class Tally {
 public:
  struct RowUse {
    KindSet checked = 0;  // The kinds of check that one of its cases had.
    // A bit for each oracle, and then each witness, that gave one of them the table's length.
    uint32_t accepted = 0;
    // A byte for each of the first oracles, with a bit for each Answer to a case without a seed.
    uint64_t answered = 0;
    uint32_t compared = 0;   // A bit for each oracle whose answer to one of them was.
    uint16_t execution = 0;  // A bit for each Execution::Status that one had, and kContradicted.
    // What a witness bore out of it, and shifted by kDenied, what a fault contradicts.
    uint8_t witnessed = 0;

    bool is_witnessed(uint8_t what) const {
      return (witnessed & what) != 0 && (witnessed & (what << kDenied)) == 0;
    }
  };
  static constexpr unsigned kDenied = 2;
  // An emulator shows a fault in the row's descriptor.
  static constexpr uint16_t kContradicted = 1U << kExecutionStatusNames.size();
  static constexpr std::string_view kContradictedName = "contradicted";

  // Counts the batch's cases and rows, and adds its differences.
  void add(const Triaged& batch, const Grouping& grouping);
  void add_difference(const Triaged& batch, size_t at, const Grouping& grouping);
  // `source` is the case that it came from, and `layout` that of the table's decode, if any.
  void add_difference(const Difference& difference, const Judgement& judgement,
                      const Grouping& grouping, const Case& source, uint32_t layout = kNone);

  void merge(const Tally& more);

  Finding* find(const std::string& id);
  void sort();

  size_t count_faults(bool known) const;

  uint64_t cases = 0;
  std::vector<RowUse> rows;    // It grows as needed, as does the next.
  std::vector<uint64_t> hits;  // Of each dialect, and then of each rule.
  uint64_t compared = 0;       // A bit for each oracle that gave an answer which was compared.
  std::map<std::string, UnreportedDeaths> unreported_deaths;  // By the oracle's label.
  std::vector<Finding> findings;

 private:
  std::unordered_map<std::string, size_t> places_;  // In `findings`, by id.
};

// A run's tally, set against its baseline.
struct Verdict : Tally {
  struct Fixed {
    std::string id;
    std::string oracle;  // The series.
    std::string summary;
  };

  // For how many rows an oracle answers, if the run had every case without a seed.
  struct Answered {
    std::string oracle;  // The series.
    AnswerCounts rows;
    std::string finding;  // The id of the fault, if that is far fewer than the baseline has.
    std::vector<std::string> lacks = {};  // As in BaselineRun.
    std::vector<std::string> without = {};
  };

  std::string target;
  std::string grouping;
  bool complete = false;  // Every row had all the cases of a default `check`.
  std::vector<Fixed> fixed;
  std::vector<Answered> answered;  // By oracle.
};

}  // namespace encfuzz
