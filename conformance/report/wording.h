// Gives findings their words, once their cases are all in.
#pragma once

#include <string>

#include "conformance/run/report.h"

namespace encfuzz {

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

// All but the diagram and the commands. A finding that has a summary keeps its words.
void word_finding(Finding& finding, const Participants& participants);

// The part of a view's text that a finding with its words and views is about, if any.
std::string_view differing_piece(const Finding& finding, const View& view);

// Every finding's words, the notices, the specification's reasons and the map.
void word_report(const Setup& setup, Report& report);

}  // namespace encfuzz
