// A target's rules.toml: how oracles' dialects differ, and what is known about differences.
// docs/rules.md describes the format.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conformance/compare/dialect.h"
#include "conformance/compare/difference.h"
#include "tables/bit_pattern.h"
#include "tables/profile.h"

namespace encfuzz {

// Who is suspected. `both` is the oracle and what it was set against.
enum class Blame : uint8_t { oracle, reference, table, both };

inline constexpr std::array<std::string_view, 4> kBlameNames = {"oracle", "reference", "table",
                                                                "both"};

// An input for a rule's own test.
struct RuleInput {
  std::string target;   // Where the file is for several.
  std::string oracle;   // Beside the default ones.
  std::string witness;  // The specification that it takes, if any.
  std::string row;      // For a case without bytes, or with bytes that another row hides.
  std::string bytes;
  std::string text;
};

// Names the cause of the differences that it matches, and may grade them.
struct Rule {
  std::string name;
  std::string reason;
  std::string place;  // `file:line`.
  OracleRanges oracles;
  OracleRanges references;  // For a rule about what the oracle is compared with.

  std::vector<Kind> kinds;
  Globs opcodes;
  Globs except_opcodes;
  Globs features;  // Any of the row's. Differences are then grouped by the one that matched.
  Globs stages;
  Globs operands;
  Globs shapes;
  std::vector<Aspect> aspects;

  std::vector<Relation> relations;
  Globs texts;
  Globs details;
  Globs expected;
  Globs actual;
  Globs expected_texts;
  Globs actual_texts;
  Globs actual_opcodes;
  Globs actual_bytes;
  Globs messages;
  Globs encodings;  // Against the scheme's words for the bytes, with a space at each end.
  std::vector<BitPattern> patterns;
  bool in_block = false;
  bool every_encoding = false;
  bool side_effects = false;
  // The category of a difference that is a note by itself, which this rule holds to be a fault.
  std::optional<Grade> note;

  std::optional<Grade> grade;
  std::optional<Blame> blame;

  std::optional<RuleInput> example;
  std::optional<RuleInput> near_miss;
};

struct Rules {
  std::vector<Dialect> dialects;
  std::vector<Rule> rules;              // The first that matches applies.
  std::vector<std::string> conditions;  // Endings that make a mnemonic conditional.
  uint64_t fingerprint = 0;             // Of all that bears on a finding.
};

// The user's `own` files, and after them the target's rules.toml if it has one.
Result<Rules> read_rules(const Profile& profile, std::span<const std::string> own = {});

}  // namespace encfuzz
