// Some cases on their way through the checks, with what the table and each oracle made of them.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "conformance/mismatch.h"
#include "conformance/panel.h"

namespace encfuzz {

// What each lane of an oracle holds during a batch.
enum Lane : uint8_t { kDecodedLane, kEncodedLane, kRedecodedLane, kProbeLane };

// How much is compared. Each has the checks of those before it.
enum class Scope : uint8_t {
  lengths,   // Crash, validity and length.
  decoding,  // Decode.
  everything,
};

// Asks an oracle about some of a batch's cases, and remembers which.
class Questions {
 public:
  Questions(Oracle& oracle, Lane lane) : oracle_(oracle), items_(oracle.lane(lane)) {}

  Item& add(size_t index) {
    prefetch_ahead(items_, count_);
    indices_[count_] = index;
    return items_[count_++];
  }
  // Calls `see(index, item)` for each answer.
  template <typename See>
  void ask(encfuzz_stage operation, const See& see) {
    oracle_.run(operation, items_.first(count_));
    for (size_t i = 0; i < count_; ++i) see(indices_[i], std::as_const(items_[i]));
  }

 private:
  Oracle& oracle_;
  std::span<Item> items_;
  std::array<uint16_t, Oracle::kLaneSize> indices_;  // Only the first `count_` are set.
  size_t count_ = 0;
};

struct Batch {
  const Party& party(size_t index) const { return panel.parties[index]; }
  Oracle& oracle(size_t index) const { return *panel.oracles[job][index]; }
  const Item& decoded(size_t party, size_t index) const { return decodes[party][index]; }
  bool in_block(size_t index) const { return cases[index].input.lead > 0; }
  // The instruction that the party decoded, with the lead before it.
  Encoding consumed(size_t party, size_t index) const {
    const Input& input = cases[index].input;
    return Encoding::of(input.bytes.word, input.lead + decoded(party, index).length);
  }

  void ran(size_t index, size_t party, Kind kind) {
    checked[index] |= bit_of(kind);
    checked_by[party][index] |= bit_of(kind);
  }

  void report(size_t index, Mismatch mismatch) {
    mismatch.index = index;
    mismatches.push_back(std::move(mismatch));
  }

  const Target& target;
  Panel& panel;
  size_t job;
  Scope scope;
  std::span<const Case> cases;
  std::vector<Instruction> ours;  // By the table, which does not model blocks.
  // What the reference's assembler makes of its own text; empty if nothing.
  std::vector<Encoding> controls;
  std::vector<KindSet> checked;                  // The kinds of check that the case went through.
  std::vector<std::vector<KindSet>> checked_by;  // The same for each party.
  std::vector<Mismatch> mismatches;
  std::vector<std::span<Item>> decodes;  // Each party's kDecodedLane.
  // By party: deaths on operands that nothing can encode, which are no fault. They add up.
  std::vector<uint64_t> excused_deaths;
  std::vector<std::optional<bool>> prints;  // By party, once it matters: whether it has any text.
};

}  // namespace encfuzz
