// Reading the facts of an oracle's detail.
#pragma once

#include <string>
#include <vector>

#include "oracle/item.h"

namespace encfuzz {

// `post-index`.
std::string key_name(uint8_t key);

// Whether its word is a register's name, and its value that register's number.
constexpr bool names_register(const Fact& fact) {
  return fact.key == ENCFUZZ_FACT_REGISTER || fact.key == ENCFUZZ_FACT_SHIFT_REGISTER ||
         (fact.key >= ENCFUZZ_FACT_SEGMENT && fact.key <= ENCFUZZ_FACT_INDEX);
}

// Null if there is none. Operand 0 is the instruction.
inline const Fact* find_fact(Facts facts, encfuzz_key key, unsigned operand = 0) {
  for (const Fact& fact : facts)
    if (fact.key == key && fact.operand == operand) return &fact;
  return nullptr;
}

// Registers go by name, since two builds may number them differently.
bool same_fact(const Fact& a, const Fact& b);
inline bool same_facts(Facts a, Facts b) { return std::ranges::equal(a, b, same_fact); }

// `base r1`, `shift lsl 2`.
std::string fact_text(const Fact& fact);

// A line for the instruction and one for each operand, as the stand-alone programs print them.
std::vector<std::string> detail_lines(Facts facts);

// The first fact that only one of the two has, at its operand; either is null if it has none there.
std::pair<const Fact*, const Fact*> first_differing(Facts a, Facts b);

}  // namespace encfuzz
