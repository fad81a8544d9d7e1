// Compares the outcomes of runs, and spells their values.
#pragma once

#include "oracle/qemu/guest_process.h"

namespace encfuzz {

// Which parts of an outcome depend on what differs between two runs' states. A bit that both leave
// as it was does not.
struct Dependence {
  bool any() const { return end || memory || !units.empty(); }

  bool end = false;  // How and where it stops.
  bool memory = false;
  std::vector<uint32_t> units = {};
};

class Outcomes {
 public:
  Outcomes(const Machine& machine, std::span<const Situation> situations);

  // The units that have other bits after the run.
  std::vector<uint32_t> written(const Run& run) const;
  UnitBits changed_bits(const Run& run, uint32_t unit) const;
  // Those in which the two runs began differently, and which both left alone.
  UnitBits kept_bits(const Run& a, const Run& b, uint32_t unit) const;
  Dependence dependence(const Run& a, const Run& b) const;

  std::string values(const State& state, std::span<const uint32_t> units) const;
  // Those parts of the run's outcome.
  std::string text_of(const Run& run, const Dependence& parts) const;

 private:
  template <typename BitsAt>
  std::vector<uint32_t> units_with(const BitsAt& bits_at) const;
  bool memory_differs(const Run& a, const Run& b) const;

  const Machine& machine_;
  std::span<const Situation> situations_;
  State watched_;  // The bits of all units.
};

}  // namespace encfuzz
