#include "tables/import/mesa/opcode.h"

#include <algorithm>

#include "tables/io/text.h"

namespace encfuzz::mesa {

bool Scope::has(unsigned generation, const std::string& name) const {
  if (generation < first || generation > last) return false;
  const bool negated = names.starts_with('!');
  const auto fits = [&](std::string_view glob) { return matches_glob(std::string(glob), name); };
  return names.empty() ||
         std::ranges::any_of(split(names.substr(negated ? 1 : 0), " "), fits) != negated;
}

}  // namespace encfuzz::mesa
