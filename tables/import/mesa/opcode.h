// What Mesa's lists say of one instruction in one generation.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tables/usage.h"

namespace encfuzz::mesa {

// Generations go by their gfx numbers, and Evergreen is GFX4 in AMD's count.
inline constexpr unsigned kEvergreen = 4;

struct Opcode {
  std::string name;
  std::string format;
  uint64_t number = 0;
  Usage usage;
  std::string comment;  // On its line.
  uint32_t line = 0;
};

// The instructions that an entry of one of encfuzz's own tables is about.
struct Scope {
  bool has(unsigned generation, const std::string& name) const;

  unsigned first;
  unsigned last;
  // Globs between spaces, or none for all. A `!` before the first leaves those names out.
  std::string_view names = {};
};

}  // namespace encfuzz::mesa
