// Bytes as hex: written in memory order, and read as bytes or as numbers.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tables/result.h"
#include "tables/word.h"

namespace encfuzz {

std::string to_hex(std::span<const uint8_t> bytes);
inline std::string to_hex(const Encoding& encoding) { return to_hex(encoding.bytes()); }

using Bytes = std::vector<uint8_t>;

inline constexpr size_t kMaxHexLength = 4096;
Result<> check_hex_length(std::string_view text);
// Refuses no bytes, and too many.
Result<Encoding> encoding_of_bytes(std::span<const uint8_t> bytes);

// Hex digits and nothing else.
bool is_hex(std::string_view text);
// A letter or a leading zero shows that they are not decimal.
bool is_surely_hex(std::string_view digits);
bool has_hex_prefix(std::string_view text);

// The bytes that an even number of digits spell, in the order written.
Bytes digit_pairs(std::string_view digits);
// A byte, or a number of whole units, in memory order. Leading zeros that were left out are put
// back.
Bytes number_bytes(std::string_view digits, const Units& units);

struct HexGroups {
  Bytes bytes;
  bool numbers = false;  // They were written as numbers of whole units, and not in memory order.
};
// Reads bytes (`0x01,0x02`, `01 02`), one run of digits in memory order (`0102`), or numbers of
// whole units as a manual prints them (`0xe28fc600`, `f3ef 8010`).
Result<HexGroups> parse_hex_groups(std::string_view text, const Units& units);
// The same, for the one encoding that a stored file gives. tables/paste/ reads what people paste.
Result<Encoding> parse_hex(std::string_view text, const Units& units);

}  // namespace encfuzz
