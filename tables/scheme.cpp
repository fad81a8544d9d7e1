#include "tables/scheme.h"

#include "tables/x86/scheme.h"

namespace encfuzz {

const Scheme* find_scheme(std::string_view name) {
  return name == x86::scheme().name() ? &x86::scheme() : nullptr;
}

}  // namespace encfuzz
