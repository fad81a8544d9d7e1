// The kinds of check, and the grades that a difference can have.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace encfuzz {

enum class Kind : uint8_t {
  crash,
  length,
  validity,
  decode,
  reencode,
  reassemble,
  descriptor,
  effects,
  feature,
  detail,
  assemble,
  execution,
};

inline constexpr std::array<std::string_view, 12> kKindNames = {
    "crash",      "length",  "validity", "decode", "reencode", "reassemble",
    "descriptor", "effects", "feature",  "detail", "assemble", "execution"};

using KindSet = uint16_t;  // A bit for each.

constexpr KindSet bit_of(Kind kind) { return 1U << static_cast<unsigned>(kind); }

inline constexpr KindSet kAllKinds = (1U << kKindNames.size()) - 1;

// That an oracle survived says nothing of its answers.
constexpr bool has_comparison(KindSet kinds) { return (kinds & ~bit_of(Kind::crash)) != 0; }

inline std::vector<std::string_view> names_of(KindSet kinds) {
  std::vector<std::string_view> names;
  for (size_t kind = 0; kind < kKindNames.size(); ++kind)
    if (((kinds >> kind) & 1) != 0) names.push_back(kKindNames[kind]);
  return names;
}

// A fault has a severity, gravest first. A note has instead the reason why it is not a fault.
enum class Grade : uint8_t {
  critical,  // An oracle dies.
  high,      // Bytes or text silently come to mean another instruction.
  medium,  // A valid instruction is refused, an invalid one accepted, or its description is wrong.
  low,     // An invalid instruction is decoded, but cannot be assembled.
  skew,
  unpredictable,
  second_encoding,
  convention,
  table_gap,
  unconfirmed,  // Only stored reports and users' rules have it.
};

inline constexpr std::array<std::string_view, 10> kGradeNames = {
    "critical",        "high",       "medium",    "low",        "skew", "unpredictable",
    "second-encoding", "convention", "table-gap", "unconfirmed"};

constexpr bool is_fault(Grade grade) { return grade <= Grade::low; }
constexpr std::string_view name_of(Kind kind) { return kKindNames[static_cast<size_t>(kind)]; }
constexpr std::string_view name_of(Grade grade) { return kGradeNames[static_cast<size_t>(grade)]; }

// The enumerator with this name, in a list of names that has the enumeration's order.
template <typename Choice, size_t N>
std::optional<Choice> named(const std::array<std::string_view, N>& names, std::string_view name) {
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Choice>(found - names.begin());
}

}  // namespace encfuzz
