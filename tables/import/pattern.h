// Builds a table of bit patterns with raw fields, which is all that a specification gives.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz {

// The `origin` of the tables that these importers write.
inline constexpr std::string_view kArmOrigin = "aarchmrs";
inline constexpr std::string_view kRiscvOrigin = "riscv-opcodes";
inline constexpr std::string_view kPatternListOrigin = "patterns";
inline constexpr std::string_view kMesaOrigin = "mesa";
inline constexpr std::string_view kAmdOrigin = "amd-isa";

// Such a source gives each row all the fields of its format, and leaves overlaps undeclared.
constexpr bool is_list_origin(std::string_view origin) {
  return origin == kPatternListOrigin || origin == kMesaOrigin || origin == kAmdOrigin;
}

// One instruction. Bits are numbered as in the manual.
struct Pattern {
  struct Field {
    std::string name;
    Word bits;
  };
  struct Condition {
    Word bits;
    ValueSet values;
  };

  std::string name;
  std::vector<std::string> mnemonics;  // Its own first, and then its aliases.
  unsigned width = 0;
  Word mask;
  Word value;
  Word should_be;
  std::vector<Field> fields;
  std::vector<Condition> conditions;
  std::vector<std::string> features;  // All are required. Each may be a choice: `a|b`.
  Usage usage;
  uint32_t line = 0;
};

Word bit_range(unsigned lowest, unsigned width);
// Digits in lower case, in a base up to 16.
std::optional<Word> parse_digits(std::string_view digits, unsigned base);

class PatternTable {
 public:
  // Which of two rows that share an encoding is declared the fallback.
  enum class Overlaps : uint8_t {
    all,           // The one with fewer fixed bits.
    special_cases  // Only one of which the other is a special case. Lint reports the rest.
  };

  PatternTable(std::string_view origin, std::string_view version, const Units& units);

  // A field loses its fixed bits. A name that is taken gets `#2`. Errors do not say where.
  Result<> add(const Pattern& pattern);
  Table finish(Overlaps overlaps) &&;

 private:
  BitField place(const Word& bits, unsigned size) const;
  uint32_t number_type(unsigned width);
  uint32_t layout_for(const Pattern& pattern, const std::string& name);

  Table table_;
  std::map<std::string, unsigned> copies_;  // Of each name that was taken.
  std::map<unsigned, uint32_t> types_;
  std::map<std::string, uint32_t> layouts_;
};

}  // namespace encfuzz
