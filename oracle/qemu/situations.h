// The states that every instruction is run in. They depend on nothing but the machine.
#pragma once

#include "oracle/qemu/machine.h"

namespace encfuzz {

struct Situation {
  State state;
  State other;  // It has another value in every unit.
  // A page of memory, which every page repeats, and another.
  std::array<std::vector<uint8_t>, 2> fills;
  // Its general registers are no addresses of the case's memory, and so may be the guest's own.
  bool is_wild = false;
  bool is_equal = false;  // Its registers and memory all have one value.
};

// The wild ones come last. Bits of no unit are as in `initial`.
std::vector<Situation> situations_of(const Machine& machine, const State& initial);

// Gives `to` the unit's bits of `from`.
void copy_unit(const Machine::Unit& unit, std::span<const uint8_t> from, std::span<uint8_t> to);

}  // namespace encfuzz
