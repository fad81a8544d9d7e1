#include "tables/import/tablegen/names.h"

#include <algorithm>
#include <array>
#include <utility>

#include "tables/io/text.h"

namespace encfuzz::tablegen {
namespace {

// In the order of Flag.
constexpr std::array<std::string_view, kFlagNames.size()> kLlvmFlagNames = {"Pseudo",
                                                                            "Variadic",
                                                                            "VariadicOpsAreDefs",
                                                                            "Branch",
                                                                            "IndirectBranch",
                                                                            "Call",
                                                                            "Return",
                                                                            "Barrier",
                                                                            "Terminator",
                                                                            "Compare",
                                                                            "Predicable",
                                                                            "MayLoad",
                                                                            "MayStore",
                                                                            "UnmodeledSideEffects"};

constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kOperandTypes = {{
    {"UNKNOWN", "unknown"},
    {"IMMEDIATE", "imm"},
    {"REGISTER", "reg"},
    {"MEMORY", "mem"},
    {"PCREL", "pcrel"},
    {"FIRST_TARGET", "target0"},
}};

}  // namespace

bool is_number(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

bool is_numbered(std::string_view word, std::string_view stem) {
  return word.starts_with(stem) && is_number(word.substr(stem.size()));
}

bool is_one_word(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~'; });
}

std::string_view unqualified(std::string_view name) {
  const size_t at = name.rfind("::");
  return at == std::string_view::npos ? name : name.substr(at + 2);
}

std::string_view namespace_of(std::string_view name) {
  const size_t at = name.rfind("::");
  return at == std::string_view::npos ? std::string_view() : unqualified(name.substr(0, at));
}

Result<std::string> operand_type(std::string_view name) {
  std::string_view bare = unqualified(name);
  if (!is_identifier(bare)) return bad_input("'{}' is not an operand type", printable(name, 60));
  if (bare.starts_with("OPERAND_")) bare.remove_prefix(8);
  if (namespace_of(name) == "MCOI") {
    if (bare.starts_with("GENERIC_")) return "generic";
    for (const auto& [theirs, ours] : kOperandTypes)
      if (bare == theirs) return std::string(ours);
  }
  return fmt::format("target_{}", bare);
}

bool set_flag(std::string_view name, Row& row) {
  if (const auto* flag = std::ranges::find(kLlvmFlagNames, name); flag != kLlvmFlagNames.end()) {
    row.flags |= 1U << (flag - kLlvmFlagNames.begin());
    return true;
  }
  const auto* hint = std::ranges::find(kHintNames, name);
  if (hint == kHintNames.end()) return false;
  row.hints.flags = row.hints.flags.value_or(0) | (1U << (hint - kHintNames.begin()));
  return true;
}

// The table format keeps the words `literal` and `predicate` for itself.
Result<RegisterId> intern_register(std::string_view name, Table& table) {
  if (!is_identifier(name) || name == "literal")
    return bad_input("'{}' cannot be a register's name", printable(name, 60));
  return table.registers.intern(name);
}

Result<uint32_t> intern_class(std::string_view name, NameIndex& classes, Table& table) {
  if (const uint32_t known = classes.find(name); known != kNone) return known;
  if (!is_identifier(name) || name == "predicate")
    return bad_input("'{}' cannot be a register class's name", printable(name, 60));
  classes.add(name, table.classes.size());
  table.classes.push_back({std::string(name), {}});
  return table.classes.size() - 1;
}

}  // namespace encfuzz::tablegen
