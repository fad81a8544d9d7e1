// Motorola's syntax has `$ff` for `0xff`. Texts are compared in the second spelling, since `$`
// marks a register or a decimal number on other targets.
#pragma once

#include <cctype>
#include <string>
#include <string_view>

namespace encfuzz {

inline std::string with_c_hex(std::string_view text) {
  std::string respelt;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_mark = text[at] == '$' && at + 1 < text.size() &&
                         std::isxdigit(static_cast<unsigned char>(text[at + 1])) != 0;
    respelt += is_mark ? "0x" : text.substr(at, 1);
  }
  return respelt;
}

}  // namespace encfuzz
