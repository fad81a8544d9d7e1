#include "tables/scheme.h"

#include "tables/x86/scheme.h"

namespace encfuzz {

const Scheme* find_scheme(std::string_view name) {
  for (const x86::Mode mode : x86::kModes)
    if (name == x86::scheme(mode).name()) return &x86::scheme(mode);
  return nullptr;
}

}  // namespace encfuzz
