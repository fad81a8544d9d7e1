// Gives findings their words, once their cases are all in.
#pragma once

#include <string>

#include "conformance/run/report.h"

namespace encfuzz {

// `1 fault`, `2 faults`.
std::string counted(size_t count, std::string_view noun);

// All but the diagram and the commands. A finding that has a summary keeps its words.
void word_finding(Finding& finding, const Participants& participants);

// Every finding's words, the notices, the specification's reasons and the map.
void word_report(const Setup& setup, Report& report);

}  // namespace encfuzz
