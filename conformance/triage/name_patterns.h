// Short ways to write long lists of opcode names.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace encfuzz {

// Names and `HEAD*TAIL` patterns that, among `all`, match exactly `chosen`.
std::vector<std::string> abbreviate(const std::set<std::string>& chosen,
                                    const std::vector<std::string>& all);

// Unlike a glob, a pattern has at most one `*` and nothing else special.
bool matches_pattern(std::string_view pattern, std::string_view name);

}  // namespace encfuzz
