// What running an instruction shows. Only an effect that was seen is listed: one that is not may
// take a state that was not tried.
#pragma once

#include <string>
#include <vector>

#include "oracle/qemu/machine.h"

namespace encfuzz {

// The runs that show an effect. Each part lists values, as in `X1=0x10, NZCV=0x0`.
struct Proof {
  std::string before;  // The registers that the outcome depends on.
  std::string outcome;
  std::string change = {};  // For what is read: the one thing that a second run has otherwise,
  std::string other_outcome = {};  // and what comes of that.
};

struct SeenEffect {
  enum class Sort : uint8_t {
    read,
    keep,  // It writes the unit, but some of the old bits stay.
    write,
    load,
    store,
    branch,
  };

  Sort sort = Sort::read;
  uint32_t unit = 0;  // Of the first three.
  UnitBits bits{};    // That were kept, or that changed in any run.
  Proof proof = {};
};

constexpr bool is_of_register(SeenEffect::Sort sort) { return sort <= SeenEffect::Sort::write; }

struct Execution {
  enum class Status : uint8_t {
    ran,
    system_call,  // It was not run.
    privileged,
    needs_mode,
    not_emulated,
    traps,  // In every state that was tried.
    endless,
    died,  // The emulator did, twice.
  };

  bool ran() const { return status == Status::ran; }

  Status status = Status::not_emulated;
  // How far the emulator read, where it steps and always goes on a few bytes later. Else 0.
  uint8_t length = 0;
  bool hung = false;
  std::string message = {};  // Of its death, if that is surely its own.
  std::vector<SeenEffect> effects = {};
};

inline constexpr std::array<std::string_view, 8> kExecutionStatusNames = {
    "ran",          "system call", "privileged", "needs a mode",
    "not emulated", "traps",       "endless",    "emulator died"};

}  // namespace encfuzz
