// Gives findings their words, once their cases are all in.
#pragma once

#include <string>

#include "conformance/run/report.h"

namespace encfuzz {

// All but the diagram and the commands. A finding that has a summary keeps its words.
void word_finding(Finding& finding, const Participants& participants);

// The part of a view's text that a finding with its words and views is about, if any.
std::string_view differing_piece(const Finding& finding, const View& view);

// Every finding's words, the notices, the specification's reasons and the map.
void word_report(const Setup& setup, Report& report);

}  // namespace encfuzz
