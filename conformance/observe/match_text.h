// Builds assembly text from a matcher row's mnemonic and operand classes.
#pragma once

#include <string>
#include <vector>

#include "tables/profile.h"

namespace encfuzz {

class MatchText {
 public:
  static constexpr size_t kVariations = 4;

  // `description` has the oracle's register classes. `example` is any text of the row's opcode, or
  // empty; it supplies the operands whose classes only the assembler's own code defines.
  MatchText(const Profile& profile, const Table& description, const Match& match,
            std::string_view example);

  // Whether every class is known, so that the assembler has no excuse for refusing all texts.
  bool is_certain() const { return certain_; }
  // Empty if some class has no text. The variations differ in which registers are equal.
  std::string text(size_t variation) const { return text_with(variation, kNone, kNoRegister); }
  std::string text_with(size_t variation, size_t operand, RegisterId id) const;
  // Whether this row may match a text of another with the same mnemonic too.
  bool could_match(const MatchText& other, size_t variation) const;
  // The example, if nothing in it contradicts the row.
  const std::string& example() const { return example_; }

  // Empty for an operand that is not a register.
  const std::vector<RegisterId>& members(size_t operand) const { return parts_[operand].members; }
  RegisterId chosen(size_t variation, size_t operand) const;

 private:
  struct Part {
    std::vector<RegisterId> members;
    std::vector<std::string> texts;  // A leading ~ joins one to what precedes it.
    bool guessed = false;            // Some opcodes want other texts.
  };

  Part part_of(const Profile& profile, const std::string& name) const;
  std::string spelling(RegisterId id) const;
  void take_example(std::string_view example);

  const Table& description_;
  const Match& match_;
  std::string register_form_;
  std::vector<Part> parts_;
  std::string example_;
  bool certain_ = true;
};

}  // namespace encfuzz
