// All comparisons of a batch's observations, in their order.
#pragma once

#include "conformance/compare/decoders.h"
#include "conformance/compare/details.h"
#include "conformance/compare/effects.h"
#include "conformance/compare/executions.h"
#include "conformance/compare/siblings.h"

namespace encfuzz {

class Comparer {
 public:
  // `conditions` are the endings that make a mnemonic conditional.
  Comparer(const Sources& sources, std::span<const Dialect> dialects,
           std::span<const std::string> conditions);
  Comparer(const Comparer&) = delete;
  Comparer& operator=(const Comparer&) = delete;
  ~Comparer() = default;

  // The observer is asked again where a comparison needs more than its first answers.
  void observe_and_compare(Observer& observer, std::span<const Case> cases, Comparison& out);

  // By dialect, since the last call.
  std::vector<uint64_t> take_dialect_hits();

 private:
  // An oracle that is compared with the reference.
  struct Second {
    TextComparer texts;
    EffectsComparer effects;
    std::vector<CrossQuestion> questions;
    std::vector<CrossQuestion> syntax_questions;
  };

  void compare(const Observations& seen, Comparison& out);
  void compare_oracles(const Observations& seen, Comparison& out);
  void compare_further_answers(const Observations& seen, Comparison& out);
  void name_opcode(const Observations& seen, Difference& difference) const;
  void name_place(Difference& difference) const;
  std::string mnemonic_stem(std::string_view text) const;

  std::span<const Dialect> dialects_;
  std::span<const std::string> conditions_;
  std::vector<uint64_t> dialect_hits_;
  std::vector<std::optional<Second>> seconds_;          // By oracle.
  std::vector<std::optional<DetailComparer>> details_;  // Likewise.
  std::vector<std::optional<SiblingGroups>> siblings_;  // Likewise.
  std::vector<ExecutionComparer> executions_;
};

}  // namespace encfuzz
