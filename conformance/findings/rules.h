// A target's rules.toml: how oracles' dialects differ, and what is known about mismatches.
// docs/findings.md describes the format.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "conformance/mismatch.h"
#include "conformance/text/rewrite.h"
#include "tables/profile.h"
#include "tables/result.h"

namespace encfuzz {

using Globs = std::vector<std::string>;  // An empty list matches everything.

// What every rule and dialect has.
struct RuleHead {
  std::string name;
  std::string reason;
  Globs oracles;  // Against name and major version: `capstone-5`.
  Globs opcodes;
};

// Makes two spellings equal, so that no mismatch arises.
struct Dialect : RuleHead {
  std::map<std::string, std::string, std::less<>> words;  // The oracle's, and the reference's.
  int64_t wrap_bits = 0;                                  // Numbers are equal modulo 2^wrap_bits.
  int64_t target_offset = 0;     // The oracle adds this to the last number, a branch target.
  bool target_from_end = false;  // It also adds the instruction's length.
  std::vector<std::string> ignored_words;   // Left out of both texts.
  bool address_sums = false;                // Spellings of one sum between brackets are equal.
  std::vector<std::string> zero_registers;  // In such a sum, their terms are left out.
  Globs exceptions;                         // Opcodes that the dialect does not apply to.
  std::vector<Rewrite> rewrites;            // From the oracle's text to the reference's syntax.
  std::map<std::string, std::string, std::less<>> registers;  // For effects; `#` is a number.
  Globs ignored_registers;                                    // For effects.
};

struct BitPattern {
  uint8_t size = 0;
  Word mask;
  Word value;
};

// Names the cause of the mismatches that it matches, and may grade them.
struct Rule : RuleHead {
  Globs kinds;
  Globs stages;
  Globs operands;
  Globs shapes;
  Globs features;  // Any of the row's. Mismatches are then grouped by the one that matched.
  Globs texts;
  Globs details;
  Globs encodings;  // Against the scheme's words for the bytes, with a space at each end.
  std::vector<BitPattern> patterns;
  bool in_block = false;
  std::optional<Grade> grade;
  std::optional<Blame> blame;
};

struct Rules {
  std::vector<Dialect> dialects;
  std::vector<Rule> rules;              // The first that matches applies.
  std::vector<std::string> conditions;  // Endings that make a mnemonic conditional.
  uint64_t fingerprint = 0;             // Of the files.
};

// A target without a rules.toml has no rules.
Result<Rules> read_rules(const Profile& profile);

bool allows(const Globs& globs, const std::string& text);

}  // namespace encfuzz
