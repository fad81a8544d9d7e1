// Whether a change breaks or fixes: which build the other sources, and its own answers, bear out.
#pragma once

#include "conformance/compare/change.h"
#include "conformance/triage/consequences.h"

namespace encfuzz {

enum class Effect : uint8_t { breaks, fixes, changes };

inline constexpr std::array<std::string_view, 3> kEffectNames = {"breaks", "fixes", "changes"};

constexpr bool is_of_validity(Turn turn) { return turn == Turn::refuses || turn == Turn::accepts; }
constexpr bool is_of_value(Turn turn) { return turn == Turn::number || turn == Turn::reg; }

struct Weighing {
  Effect effect = Effect::changes;
  bool harmless = false;  // Both texts are shown to mean the same.
  // Who decides it: `itself`, `assembler`, `table`, an oracle or a witness. Empty if that goes
  // without saying.
  std::string source;
};

// One build's place in a batch that went through the checker, beside the other oracles.
struct CheckedBuild {
  const Triaged& batch;
  const ByCase& by_case;
  size_t oracle;
};

// `index` is that of the change's case in both batches.
Weighing weigh(const Change& change, size_t index, const CheckedBuild& base,
               const CheckedBuild& changed);

}  // namespace encfuzz
