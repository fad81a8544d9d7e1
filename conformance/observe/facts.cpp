#include "conformance/observe/facts.h"

#include <fmt/format.h>

#include <bit>

#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr std::array<std::string_view, ENCFUZZ_FACT_PROPERTY + 1> kKeyNames = {
    "register",
    "immediate",
    "real",
    "memory",
    "special",
    "segment",
    "base",
    "index",
    "scale",
    "displacement",
    "alignment",
    "length",
    "index-shift",
    "shift",
    "shift-register",
    "extension",
    "subtracted",
    "access",
    "size",
    "arrangement",
    "lane",
    "instruction",
    "group",
    "condition",
    "writeback",
    "post-index",
    "prefix",
    "flags-read",
    "flags-written",
    "displacement-offset",
    "displacement-size",
    "immediate-offset",
    "immediate-size",
    "implicit-registers",
    "digest",
    "property"};

bool has_number(const Fact& fact) {
  constexpr std::array wordy = {ENCFUZZ_FACT_MEMORY,      ENCFUZZ_FACT_EXTENSION,
                                ENCFUZZ_FACT_ARRANGEMENT, ENCFUZZ_FACT_INSTRUCTION,
                                ENCFUZZ_FACT_GROUP,       ENCFUZZ_FACT_CONDITION};
  return !names_register(fact) && std::ranges::count(wordy, fact.key) == 0;
}

}  // namespace

std::string key_name(uint8_t key) {
  return key < kKeyNames.size() ? std::string(kKeyNames[key]) : fmt::format("key-{}", key);
}

bool same_fact(const Fact& a, const Fact& b) {
  return a.key == b.key && a.operand == b.operand && (a.value == b.value || names_register(a)) &&
         std::strcmp(a.word, b.word) == 0;
}

std::string fact_text(const Fact& fact) {
  std::string text = key_name(fact.key);
  if (fact.word[0] != '\0') text += " " + printable(fact.word);
  if (fact.key == ENCFUZZ_FACT_REAL)
    return fmt::format("{} {:g}", text, std::bit_cast<double>(fact.value));
  return has_number(fact) ? fmt::format("{} {}", text, fact.value) : text;
}

std::vector<std::string> detail_lines(Facts facts) {
  std::vector<std::string> lines;
  int operand = -1;
  for (const Fact& fact : facts) {
    if (fact.key == ENCFUZZ_FACT_IMPLICIT_REGISTERS || fact.key == ENCFUZZ_FACT_DIGEST) continue;
    if (std::exchange(operand, fact.operand) == fact.operand) {
      lines.back() += ", ";
    } else {
      lines.push_back(operand == 0 ? "detail: " : fmt::format("operand {}: ", operand));
    }
    lines.back() += fact_text(fact);
  }
  return lines;
}

std::pair<const Fact*, const Fact*> first_differing(Facts a, Facts b) {
  const auto only_in = [](Facts own, Facts other, const Fact* like) -> const Fact* {
    for (const Fact& fact : own)
      if ((like == nullptr || (like->key == fact.key && like->operand == fact.operand)) &&
          std::ranges::none_of(other, [&](const Fact& each) { return same_fact(fact, each); }))
        return &fact;
    return nullptr;
  };
  const Fact* lost = only_in(a, b, nullptr);
  return {lost, only_in(b, a, lost)};
}

}  // namespace encfuzz
