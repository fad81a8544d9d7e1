// Ways to show a finding without the oracles' plugins, and what their output must then hold.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "conformance/run/setup.h"
#include "oracle/command.h"

namespace encfuzz {

// One command.
struct Step {
  enum class Tool : uint8_t { llvm_mc, cstool, ptxas, gas, exec, program };
  // What it shows, for a test that is to pass once it no longer does.
  enum class Sign : uint8_t { other, death, phrase, line, encoding };

  Tool tool = Tool::program;
  Encoding bytes;
  std::string text = {};                 // In place of bytes.
  std::vector<std::string> stages = {};  // Of llvm-mc: the options of each run in a pipe.
  Command opcodes = {};                  // For the program, whose descriptors it is to print.
  bool detail = false;                   // It is to print effects and detail.
  bool encode = false;
  bool is_chance = false;  // The bytes that it prints differ from run to run.
  bool dumps = false;      // llvm-mc writes an object, and llvm-objdump shows it.
  Setting setting = {};
  Sign sign = Sign::other;
  std::string phrase = {};  // Or that line.
  std::function<bool(const Transcript&)> shows = {};
  bool is_key = true;  // The others only lead up to it, or bear it out.
};

// Its steps belong together.
using Demonstration = std::vector<Step>;

// What one oracle makes of an input. The plainest comes first.
std::vector<Demonstration> demonstrations_of(const Setup& setup, size_t oracle, const Input& input,
                                             const View& view);

// That oracle's side of a finding that has its views.
std::vector<Demonstration> demonstrations_of(const Setup& setup, size_t oracle,
                                             const Finding& finding);

// line_demonstrations.cpp: that an assembler answers the text as the view has it, and its side of
// a difference on a text.
std::vector<Demonstration> line_demonstrations(const Setup& setup, size_t oracle,
                                               const std::string& text, const View& view);
std::vector<Demonstration> line_demonstrations(const Setup& setup, size_t oracle,
                                               const Difference& difference, const View& view);

// program_demonstrations.cpp: the question that brings a program's answer. `difference` may be
// null.
std::vector<Demonstration> program_demonstrations(const Setup& setup, size_t oracle,
                                                  const Input& input, const View& view,
                                                  const Difference* difference);

// For the profile's processor or, with `switches`, for those features alone.
std::string llvm_mc_options(const Profile& profile, bool assembling,
                            const std::optional<std::string>& switches = std::nullopt);

// The oracles that a finding sets against each other, the suspect first.
std::vector<size_t> sides_of(const Finding& finding);

// `0x1f`, `0x20` and so on, as the tools read bytes.
std::string byte_list(const Encoding& bytes, std::string_view separator);

}  // namespace encfuzz
