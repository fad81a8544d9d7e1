// The one checker: cases in, triaged mismatches out. Every command and fuzz target goes through it.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <functional>
#include "conformance/batch.h"
#include "conformance/checks/effects_check.h"
#include "conformance/findings/triage.h"
#include "conformance/text/dialects.h"

namespace encfuzz {

class SpecificationCheck;

// One oracle's deaths that are no fault of its own.
struct UnreportedDeaths {
  void operator+=(const UnreportedDeaths& more) {
    killed += more.killed;
    unencodable += more.unencodable;
  }

  uint64_t killed = 0;       // From outside.
  uint64_t unencodable = 0;  // On operands that nothing can encode.
};

// Uses one job's oracles, and so one thread at a time.
class Checker {
 public:
  static constexpr size_t kBatchSize = Oracle::kLaneSize;

  Checker(const Target& target, Panel& panel, size_t job, Scope scope = Scope::everything);
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;
  ~Checker();

  // Takes up to kBatchSize cases. The result, and the oracles' decodes, last until the next call.
  // It also has the deaths of the job's oracles since the last, on whoever's questions.
  const Batch& check(std::span<const Case> cases);
  // One input through every check, with fresh oracle state.
  const Batch& check_afresh(const Input& input, RowId row = kNoRow, bool seeded = false);

  // Has the first oracle that can print and assemble write these operands, which the table cannot
  // encode, as cases of text. Operands that it cannot print give no case.
  std::vector<Case> print_cases(std::span<const Instruction> instructions);

  const Target& target() const { return batch_.target; }
  const Panel& panel() const { return batch_.panel; }
  Oracle& oracle(size_t party) const { return batch_.oracle(party); }
  size_t job() const { return batch_.job; }
  // Those since the last call.
  std::vector<uint64_t> take_dialect_hits();
  std::vector<UnreportedDeaths> take_unreported_deaths();

  // Sees every batch, whoever has it checked.
  std::function<void(const Batch&)> on_batch;

  SpecificationCheck& specification_check(size_t index) { return *specification_checks_[index]; }

 private:
  struct Peer {
    size_t party;
    TextComparer text;
    EffectsCheck effects;
  };

  void decode_all();
  void compare_all();
  void complete(Mismatch& mismatch) const;
  std::string mnemonic_stem(std::string_view text) const;

  Batch batch_;
  Triage triage_;
  std::vector<uint64_t> dialect_hits_;
  std::vector<Peer> peers_;
  std::vector<std::unique_ptr<SpecificationCheck>> specification_checks_;
  Case single_;
};

}  // namespace encfuzz
