// Faults to plant in a table or in an oracle, one at a time.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "conformance/observe/oracles.h"

namespace encfuzz {

enum class Defect : uint8_t {
  fixed_bit,
  swapped_fields,
  sign,
  scale,
  register_class,
  size,
  tie,
  flag,
  implicit_register,
  one_register,
  one_value,
};
inline constexpr std::array<std::string_view, 11> kDefectNames = {"fixed bit",
                                                                  "swapped fields",
                                                                  "sign",
                                                                  "scale",
                                                                  "register class",
                                                                  "size",
                                                                  "tie",
                                                                  "flag",
                                                                  "implicit register",
                                                                  "one wrong register",
                                                                  "one wrong value"};

// A copy of the table with the defect in this row; nothing if the row has no place for it.
std::optional<Table> plant_in_table(const Target& target, RowId row, Defect defect, Random& random);

struct OraclePlant {
  std::string setting;  // For ENCFUZZ_PLANTED.
  Word trigger;         // An input on which it should show.
};
// For planted_oracle.cpp around `oracle`.
std::optional<OraclePlant> plant_in_oracle(const Target& target, const OracleFacts& oracle,
                                           RowId row, Defect defect, Random& random);

}  // namespace encfuzz
