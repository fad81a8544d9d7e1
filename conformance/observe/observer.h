// Asks the table, one job's oracles and the witnesses about a batch of cases.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "conformance/observe/questions.h"
#include "conformance/observe/setting_trials.h"
#include "conformance/observe/survey.h"

namespace encfuzz {

// One oracle's deaths that are no fault of its own.
struct UnreportedDeaths {
  void operator+=(const UnreportedDeaths& more) {
    killed += more.killed;
    unencodable += more.unencodable;
  }

  uint64_t killed = 0;       // From outside.
  uint64_t unencodable = 0;  // On operands that nothing can encode.
};

// One thread at a time may use it.
class Observer {
 public:
  static constexpr size_t kBatchSize = Oracle::kLaneSize;

  Observer(const Sources& sources, size_t job, Scope scope);
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  ~Observer() = default;

  // A batch takes these steps. The last adds every death since the batch before.
  void observe(std::span<const Case> cases);
  // The reference's assembler reads the oracle's texts: of cases, or of trials.
  void cross(size_t oracle, std::span<const CrossQuestion> questions);
  void cross_trials(size_t oracle, std::span<const CrossQuestion> questions);
  void gather_deaths();

  // They last until the next batch.
  const Observations& observations() const { return seen_; }

  // For further questions about the batch.
  const Inquiry& inquiry(size_t oracle) const { return inquiries_[oracle]; }

  // Of a witness's row, whether or not a case has been of it.
  const Standing& standing(size_t witness, size_t oracle, RowId row);

  // Discards the oracles' state, and what is remembered of their answers.
  void start_afresh();

  // Has the first oracle that can print and assemble write these operands, which the table cannot
  // encode, as cases of text. Operands that it cannot print give no case.
  std::vector<Case> print_cases(std::span<const Instruction> instructions);

  // Those since the last call.
  UnreportedDeaths take_unreported_deaths(size_t oracle);

 private:
  void decode_by_table();
  void decode(const Inquiry& inquiry);
  void follow_up_decodes(const Inquiry& inquiry);
  void ask_witness(size_t witness);

  Observations seen_;
  std::vector<Inquiry> inquiries_;
  std::vector<std::vector<Survey>> surveys_;  // By witness, then by oracle.
  std::vector<uint64_t> excused_deaths_;      // By oracle.
};

}  // namespace encfuzz
