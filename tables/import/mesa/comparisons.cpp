#include "tables/import/mesa/comparisons.h"

#include <algorithm>
#include <array>

#include "tables/random.h"

namespace encfuzz::mesa {
namespace {

// The hash of each loop's tokens. Before adding one, compare that loop with comparisons_of.
constexpr std::array<uint64_t, 4> kKnownLoops = {
    0x13f33f55e4e45636,  // Before the column for gfx12.
    0xac2619c851a1b810,  // With sizes, as in 25.0.
    0x50d14377cfadba72,  // With types, as in 26.1.
    0x8bbc5ae694ec3c63,  // With a column for gfx11.7.
};

bool has_comparison(const ComparedType& type, size_t condition, unsigned generation) {
  const bool never = condition == 0;
  const bool always = condition + 1 == type.conditions.size();
  if (type.bits == 16 && generation < 8) return false;
  if (type.bits == 16 && type.kind != "f" && generation >= 10) return !never && !always;
  // The hardware lacks the unsigned `always` too, but this reports what Mesa says.
  return generation < 12 || (!never && (!always || type.kind == "u"));
}

std::string class_of(const ComparedType& type) {
  if (type.bits < 64) return "valu32";
  return type.kind == "f" ? "valu_double" : "valu64";
}

}  // namespace

std::string comparison_column(unsigned generation) {
  return fmt::format("gfx{}", generation >= 11 ? 11 : generation & ~1U);
}

std::vector<Opcode> comparisons_of(const ComparedType& type, unsigned generation) {
  // gfx10 has the second eight conditions on half floats in another block.
  const bool is_split = generation == 10 && type.kind == "f" && type.bits == 16;
  const unsigned exec_bit = generation >= 11 ? 0x80 : 0x10;
  const Access operand{.bits = type.bits > 32 ? 64U : 32U};
  std::vector<Opcode> opcodes;
  for (size_t condition = 0; condition < type.conditions.size(); ++condition) {
    if (!has_comparison(type, condition, generation)) continue;
    const size_t place = is_split && condition >= 8 ? condition - 8 + 0x20 : condition;
    for (const bool to_exec : {false, true})
      opcodes.push_back({.name = fmt::format("v_cmp{}_{}_{}{}", to_exec ? "x" : "",
                                             type.conditions[condition], type.kind, type.bits),
                         .format = "VOPC",
                         .number = type.first_opcode | place | (to_exec ? exec_bit : 0),
                         .usage = {std::vector<Access>{{.fixed = to_exec ? "EXEC" : "VCC"}},
                                   std::vector(2, operand), class_of(type)},
                         .line = type.line});
  }
  return opcodes;
}

bool is_known_comparison_loop(Tokens loop) {
  std::string text;
  for (const Token& token : loop) text += token.text;
  return std::ranges::count(kKnownLoops, stable_hash(text)) > 0;
}

}  // namespace encfuzz::mesa
