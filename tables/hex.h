// Bytes as hex: written in memory order, and read in the forms that people paste.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tables/result.h"
#include "tables/word.h"

namespace encfuzz {

std::string to_hex(std::span<const uint8_t> bytes);
inline std::string to_hex(const Encoding& encoding) { return to_hex(encoding.bytes()); }

inline constexpr size_t kMaxHexLength = 4096;

// Reads bytes (`0x01,0x02`, `[0x1 0x2]`, `01 02`, `\x01\x02`), one run of digits in memory order
// (`0102`), or numbers of whole units as a manual prints them (`0xe28fc600`, `f3ef 8010`).
Result<Encoding> parse_hex(std::string_view text, const Units& units);

}  // namespace encfuzz
