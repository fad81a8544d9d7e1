// A target's machine.toml: the state that an emulated instruction runs in, and what may not run.
// docs/execution.md describes the format.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "tables/bit_pattern.h"
#include "tables/io/text.h"
#include "tables/result.h"
#include "tables/word.h"

namespace encfuzz {

// Some of a unit's bits, by its bytes as a state has them.
using UnitBits = std::array<uint8_t, 32>;

bool overlap(const UnitBits& a, const UnitBits& b);

// The bytes of all registers, in the order of the guest's stub.
using State = std::vector<uint8_t>;

struct Machine {
  // What a state puts in a register.
  enum class Holds : uint8_t { addresses, numbers, bits };

  // A register, or a group of flags, that is changed and watched as a whole.
  struct Unit {
    std::string name;
    uint32_t offset = 0;
    uint32_t size = 0;
    UnitBits bits{};
    UnitBits set{};  // In every state.
    Holds holds = Holds::bits;
    std::vector<int64_t> values;  // If it may only have these.
    bool piecewise = false;       // To write some of its bits is not to read the others.
    std::string bank;             // If it is one of several alike, the first one's name.
  };

  // What a register's name stands for.
  struct Slice {
    uint32_t unit = 0;
    UnitBits bits{};
  };

  static Result<Machine> read(const std::filesystem::path& path);

  // Whether a system call begins at any place where an instruction could.
  bool has_system_call(std::span<const uint8_t> code) const;
  // `0x1f`: the unit's bits in the state, each in its place.
  std::string value_in(const State& state, const Unit& unit) const;
  // Where a number's byte lies among `size`.
  uint32_t place_of(uint32_t byte, uint32_t size) const {
    return big_endian ? size - 1 - byte : byte;
  }

  std::string guest;
  bool big_endian = false;
  int64_t address_size = 8;
  int64_t alignment = 4;  // Of instructions.
  Encoding trap;          // Illegal wherever in a run of them an instruction begins.
  Encoding delay_slot;    // What follows the instruction, where a branch runs one more.
  bool steps = false;     // The state makes the processor trap after one instruction.
  std::vector<BitPattern> system_calls;
  Globs privileged;  // Rows, where the emulator does not tell them from illegal ones.
  Globs needs_mode;  // Rows that are not run, since they need or start a mode that the guest lacks.
  std::string counter;  // The register by which a descriptor may show a branch.
  std::string flags;    // The one whose bits the profile's `flag_names` name.
  std::vector<Unit> units;
  std::map<std::string, std::vector<Slice>, std::less<>> slices;
  uint32_t state_size = 0;
};

}  // namespace encfuzz
