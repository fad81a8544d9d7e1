// Compares all that two rows' descriptors have, and a real opcode's with its pseudo's.
#pragma once

#include <string>
#include <vector>

#include "conformance/compare/difference.h"

namespace encfuzz {

inline constexpr std::string_view kImplicitUses = "implicit uses";
inline constexpr std::string_view kImplicitDefs = "implicit defs";

// An excerpt may count an operand, and not show it.
bool shows_operands(const Signature& signature);

struct DescriptorDifference {
  enum class Weight : uint8_t {
    memory,   // A scheduler that trusts the wrong one reorders loads and stores.
    meaning,  // Operands, size, registers and control flow.
    hint,     // What only guides code generation.
  };

  Weight weight;
  std::string property;
  std::string first;
  std::string second;
  std::optional<Flag> flag = std::nullopt;  // If the property is one.
};

// What either row does not show is passed over.
std::vector<DescriptorDifference> compare_descriptors(const Table& first_table, const Row& first,
                                                      const Table& second_table, const Row& second);

// Names are all that links the two, and a later generation's opcode may be of a variant of the
// pseudo, such as DS_ADD_F32_gfx9 or V_CMPX_EQ_F32_nosdst_e32. One that agrees takes its place.
std::vector<Difference> compare_with_pseudo(const Table& table, const Row& real, const Row& pseudo);

}  // namespace encfuzz
