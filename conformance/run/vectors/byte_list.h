// Reads the lists of bytes that other projects' tests are made of.
#pragma once

#include <string_view>

#include "tables/hex.h"

namespace encfuzz {

// What digits without 0x are. llvm-mc and YAML take them for decimal.
enum class BareDigits : uint8_t { decimal, hex };

// Bytes between blanks or commas. An error does not say where.
Result<Bytes> parse_byte_list(std::string_view text, BareDigits bare);

}  // namespace encfuzz
