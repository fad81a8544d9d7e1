// effects: an oracle and the reference agree on the registers and the memory that are read and
// written, and on branch, call and return.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "conformance/batch.h"

namespace encfuzz {

// `a call`, `a return`, `a branch` or `no branch`.
std::string_view flow_of(const Item& item);
// `read`, `written`, `read and written` or `untouched`.
std::string_view memory_access_of(const Item& item);
// As in `reads w1, writes w0 nzcv`.
void append_accesses(const Party& party, const Item& item, std::string& text);

class EffectsCheck {
 public:
  // Counts into `hits`, by dialect.
  EffectsCheck(const Target& target, const Party& reference, const Party& party,
               std::span<uint64_t> hits);

  // Runs after the other checks of this party, to pass over cases that it decoded differently.
  void run(Batch& batch, size_t party);

 private:
  // Registers are compared by their smallest parts, in the reference's numbers: w0 is x0 for this
  // purpose, and a list of two d registers is one q register.
  struct Register {
    std::vector<RegisterId> parts;
    uint32_t dialect = kNone;  // The one that named it or left it out.
  };

  using Accesses = std::array<std::vector<RegisterId>, 2>;  // The parts read, and those written.

  Register resolve(RegisterId id, const std::vector<const Dialect*>& dialects) const;
  void gather(const Item& item, const std::vector<Register>& registers, Accesses& accesses);
  bool has_coinciding_registers(const Item& item);
  void compare_registers(Batch& batch, size_t party, size_t index);
  std::string role_of(const Item& item, RegisterId part, bool written, bool missing) const;

  const Target* target_;
  const Party* reference_;
  std::span<uint64_t> hits_;
  std::vector<Register> expected_registers_;
  std::vector<Register> their_registers_;
  Accesses expected_;
  Accesses theirs_;
  std::vector<RegisterId> seen_;
  std::string detail_;
};

}  // namespace encfuzz
