// Short ways to write long lists of opcode names.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace encfuzz {

// Names and `HEAD*TAIL` patterns that, among `all`, match exactly `chosen`.
std::vector<std::string> abbreviate(const std::set<std::string>& chosen,
                                    const std::vector<std::string>& all);

// Unlike a glob, a pattern has at most one `*` and nothing else special.
bool matches_pattern(std::string_view pattern, std::string_view name);

// Names and patterns in the order in which they came. There may be thousands, and a run asks about
// as many names.
class NamePatterns {
 public:
  NamePatterns(std::initializer_list<std::string> patterns = {}) { add(patterns); }

  void add(const std::vector<std::string>& patterns);
  bool match(std::string_view name) const;
  const std::vector<std::string>& all() const { return all_; }

 private:
  std::vector<std::string> all_;
  std::vector<uint32_t> sorted_;  // Places in `all_`.
};

}  // namespace encfuzz
