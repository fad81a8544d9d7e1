// The words and short phrases that the sentences and the formats share.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "conformance/observe/case.h"
#include "oracle/identity.h"

namespace encfuzz {

inline constexpr std::string_view kNotRepeatable =
    "not on fresh oracles: it depends on earlier inputs, or on chance";

// An oracle's text in full, safe for one line.
std::string plain(std::string_view text);
// The same in backticks.
std::string code(std::string_view text);

// `1 fault`, `2 faults`.
std::string counted(size_t count, std::string_view noun);

// `bit 7`, `bits 11:7`.
std::string bits_named(std::string_view bits);

// The first dozen, and how many more there are.
template <typename Names>
std::string some_of(const Names& names) {
  constexpr size_t most = 12;
  std::string text;
  size_t count = 0;
  for (auto name = names.begin(); name != names.end() && count < most; ++name)
    text.append(count++ == 0 ? "" : " ").append(*name);
  return count < names.size() ? fmt::format("{} and {} more", text, names.size() - count) : text;
}

// `LLVM`, `Capstone 4`.
std::string name_for_reader(const Identity& oracle);

// Such as ` at 0x1000`, with its space; empty for the usual setting.
std::string setting_phrase(const Setting& setting);
// The same as options of `repro` and `program`.
std::vector<std::string> setting_options(const Setting& setting);

// Hex with its setting, or a line of assembly.
std::string input_text(const Input& input);

}  // namespace encfuzz
