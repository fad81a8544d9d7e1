#include "conformance/run/vectors/byte_list.h"

#include <algorithm>

#include "tables/io/text.h"

namespace encfuzz {

Result<Bytes> parse_byte_list(std::string_view text, BareDigits bare) {
  const std::vector<std::string_view> words = split(text, ", \t\r");
  const bool has_prefixes = std::ranges::any_of(words, has_hex_prefix);
  Bytes bytes;
  if (bare == BareDigits::hex && !has_prefixes && !words.empty()) {
    // With units of one byte, every group is in memory order.
    ENCFUZZ_TRY(groups, parse_hex_groups(trim(text), {.size = 1}));
    if (words.size() > 1 && groups.bytes.size() > words.size())
      return bad_input("'{}' may be bytes or longer numbers; write each byte by itself",
                       printable(trim(text), 60));
    return groups.bytes;
  }
  for (const std::string_view word : words) {
    const bool is_binary = word.size() > 2 && word.starts_with("0b");
    if (bare == BareDigits::hex && !has_hex_prefix(word) && !is_binary && word.size() > 1 &&
        is_hex(word))
      return bad_input("'{}' lacks the 0x that others have; give it to all or to none",
                       printable(word, 40));
    // `05` is octal to llvm-mc, but its writer meant hex, and so also by the `33` beside it.
    const bool is_octal = is_surely_hex(word) && !is_binary && !has_prefixes;
    const int64_t byte = is_octal ? -1 : parse_c_integer(word).value_or(-1);
    if (byte < 0 || byte > UINT8_MAX || (has_hex_prefix(word) && word.size() > 4))
      return bad_input("'{}' is not a byte; write one from 0x00 to 0xff", printable(word, 40));
    bytes.push_back(byte);
  }
  return bytes;
}

}  // namespace encfuzz
