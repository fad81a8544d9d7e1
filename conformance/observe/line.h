// A text for an assembler, taken apart into its labels and its instructions.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace encfuzz {

// The names that generated lines use. The first is never defined.
inline constexpr std::string_view kSymbol = "sym";
inline constexpr std::string_view kLabel = "there";

// So many bytes after the start of an instruction.
struct Label {
  size_t instruction = 0;
  int64_t offset = 0;
};

struct Line {
  // Statements stand between semicolons, unless those begin comments and the text has no `.equ`.
  static Line parse(std::string_view text, std::string_view comment);

  // The text with another first instruction.
  std::string with_first(std::string_view instruction) const {
    return before + std::string(instruction) + after;
  }

  std::string source;  // With each label and each statement on a line of its own.
  std::string first;   // The first instruction, without a comment.
  std::string before;
  std::string after;
  size_t instructions = 0;
  std::map<std::string, Label, std::less<>> labels;  // By what the first instruction calls them.
};

// `.equ there, . + 8; b there`.
std::string with_label(int64_t distance, std::string_view instruction);

}  // namespace encfuzz
