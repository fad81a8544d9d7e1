// What makes a line that LLVM printed into PTX.
#pragma once

#include <string>

namespace encfuzz {

// An item cannot hold a symbol, so a number stands where one would, and PTX has no such address.
inline std::string with_real_addresses(std::string line, const std::string& address) {
  for (size_t at = 0; (at = line.find('[', at)) != std::string::npos;) {
    const size_t end = line.find_first_not_of("0123456789", ++at);
    if (end != at && end != std::string::npos) line.replace(at, end - at, address);
  }
  return line;
}

}  // namespace encfuzz
