// effects: an oracle and the reference agree on the registers and the memory that are read and
// written, and on branch, call and return.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "conformance/compare/comparison.h"
#include "conformance/compare/dialect.h"

namespace encfuzz {

// `a call`, `a return`, `a branch` or `no branch`.
std::string_view flow_of(const Item& item);
// `read`, `written`, `read and written` or `untouched`.
std::string_view memory_access_of(const Item& item);
// As in `reads w1, writes w0 nzcv`.
std::string accesses_of(const OracleFacts& oracle, const Item& item);

// The reference's number for one of the oracle's registers, and the dialect that renames it. Either
// may be kNone.
std::pair<RegisterId, uint32_t> reference_register(std::span<const Dialect> dialects,
                                                   const OracleFacts& reference,
                                                   const OracleFacts& oracle, RegisterId own);

class EffectsComparer {
 public:
  // Counts into `hits`, by dialect.
  EffectsComparer(std::span<const Dialect> dialects, const OracleFacts& reference,
                  const OracleFacts& oracle, std::span<uint64_t> hits);

  // After the oracle's other comparisons, to pass over the cases that it took for something else.
  void compare(const Observations& seen, size_t oracle, Comparison& out);

 private:
  // Registers are compared by their smallest parts, in the reference's numbers: w0 is x0 for this
  // purpose, and a list of two d registers is one q register.
  struct Register {
    std::vector<RegisterId> parts;
    uint32_t dialect = kNone;  // The one that named it or left it out.
  };

  using Accesses = std::array<std::vector<RegisterId>, 2>;  // The parts read, and those written.

  Register resolve(RegisterId id, std::span<const Dialect> dialects, const Identity& oracle) const;
  void gather(const Item& item, const std::vector<Register>& registers, Accesses& accesses);
  void add_implied(const Item& item);
  void add_listed(std::string_view text);
  void keep_implicit(const Item& item, Facts facts);
  bool has_coinciding_registers(const Observations& seen, size_t index);
  void compare_registers(const Observations& seen, size_t oracle, size_t index, Comparison& out);
  Place place_of(const Item& item, RegisterId part, bool as_result) const;

  const OracleFacts* reference_;
  std::span<const Dialect> dialects_;
  std::span<uint64_t> hits_;
  std::vector<std::vector<uint32_t>> implying_;     // The dialects, by the reference's opcodes.
  std::array<std::vector<RegisterId>, 2> implied_;  // Whole registers that they add to this case.
  std::vector<Register> expected_registers_;
  std::vector<Register> their_registers_;
  std::vector<bool> they_name_;  // By part.
  Accesses expected_;
  Accesses theirs_;
  std::vector<RegisterId> seen_;
};

}  // namespace encfuzz
