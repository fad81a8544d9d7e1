// The commands and options as plain data, and what is made from it: the manual page, completions,
// and the message for a word that is none of them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "oracle/installation.h"

namespace encfuzz {

struct Outline {
  struct Option {
    std::vector<std::string> names;  // With their dashes. An argument has none.
    std::string value;               // `DIR`, or choices as `a|b`. A flag has none.
    std::string help;
    bool required = false;
    bool repeats = false;
  };

  // Null if there is none.
  const Outline* command(std::string_view word) const;
  const Option* option(std::string_view word) const;
  std::vector<std::string> command_names() const;
  std::vector<std::string> option_names() const;

  std::string name;
  std::string path;  // As it is typed: `encfuzz table show`.
  std::string help;
  std::vector<std::string> examples;
  std::vector<Option> arguments;
  std::vector<Option> options;
  std::vector<Outline> commands;
};

// In roff.
std::string manual_page(const Outline& program);

// For the last of the words, which follow the program's name. None leaves it to the shell to offer
// files.
std::vector<std::string> completions(const Outline& program, const Installation& installation,
                                     std::span<const std::string> words);

// `word` is one that the parser could not place.
std::string unknown_word_message(const Outline& command, std::string_view word);

}  // namespace encfuzz
