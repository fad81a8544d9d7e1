// The one checker: cases in, triaged differences out. Every command and fuzz target goes through
// it.
#pragma once

#include <functional>

#include "conformance/run/older_build.h"
#include "conformance/triage/triage.h"

namespace encfuzz {

// Uses one job's oracles, and so one thread at a time.
class Checker {
 public:
  static constexpr size_t kBatchSize = Observer::kBatchSize;

  explicit Checker(Setup& its_setup, size_t job = 0, Scope scope = Scope::everything);

  // Takes up to kBatchSize cases. The result lasts until the next call. It also has the deaths of
  // the job's oracles since the last, on whoever's questions.
  const Triaged& check(std::span<const Case> cases);

  // One input, with fresh oracle state. `opcode` names the row of a case without bytes.
  const Triaged& check_afresh(const Input& input, const std::string& opcode = "",
                              bool seeded = false);

  // Adds differences that the caller has found in the last batch.
  const Triaged& add(std::vector<Difference> differences);

  // Adds what has been counted since the last call, and the oracles' last deaths.
  void collect(Tally& tally);

  const Target& target() const { return *setup.target; }

  Setup& setup;
  Observer observer;
  std::function<void(const Triaged&)> on_batch;  // Sees every batch, whoever has it checked.

 private:
  void triage();
  void locate(Difference& difference) const;
  void mark_known();

  Comparer comparer_;
  Triage triage_;
  Triaged batch_;
  Case single_;
  std::optional<OlderBuild> older_;
};

// The number of the first difference of this cause, if any.
std::optional<size_t> find_cause(const Triaged& batch, const std::string& id);

// Learns today's causes of the baseline's entries: of all, or of those whose ids may have changed.
// Gives those whose examples no longer show their faults.
std::vector<BaselineEntry> identify_baseline(Checker& checker, bool all);

}  // namespace encfuzz
