// What makes two spellings equal, so that no difference arises.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "conformance/compare/oracle_range.h"
#include "conformance/compare/rewrite.h"
#include "tables/io/text.h"

namespace encfuzz {

struct Dialect {
  using WordMap = std::map<std::string, std::string, std::less<>>;

  std::string name;
  std::string replaces;  // The name of another, which is then not in force.
  OracleRanges oracles;
  Globs opcodes;
  Globs exceptions;               // Opcodes that it does not apply to.
  WordMap words;                  // The oracle's, and the reference's.
  int64_t wrap_bits = 0;          // Numbers are equal modulo 2^wrap_bits.
  int64_t target_offset = 0;      // The oracle adds this to the last number, a branch target.
  bool target_from_end = false;   // It also adds the instruction's length.
  bool absolute_targets = false;  // It prints a target, and never the distance to it.
  std::vector<std::string> ignored_words;   // Left out of both texts.
  bool address_sums = false;                // Spellings of one sum between brackets are equal.
  std::vector<std::string> zero_registers;  // In such a sum, their terms are left out.
  std::vector<Rewrite> rewrites;            // From the oracle's text to the reference's syntax.
  WordMap registers;                        // For effects; `#` is a number.
  WordMap detail_names;                     // Of its text's registers; `#` too.
  WordMap sizes;                            // In bytes, of the words before an address.
  Globs ignored_registers;                  // For effects.
  std::vector<std::string> implied_writes;  // The reference's descriptors leave them unsaid.
  bool register_lists = false;  // The reference has one operand for all that its text lists.
};

}  // namespace encfuzz
