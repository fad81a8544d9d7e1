#include "tables/hex.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "tables/text.h"

namespace encfuzz {
namespace {

constexpr std::string_view kDigits = "0123456789abcdef";

// The bytes that an even number of digits spell, in the order written.
std::vector<uint8_t> digit_pairs(std::string_view digits) {
  std::vector<uint8_t> bytes;
  for (size_t i = 0; i + 1 < digits.size(); i += 2)
    bytes.push_back((kDigits.find(digits[i]) * 16) + kDigits.find(digits[i + 1]));
  return bytes;
}

// A number of whole units in memory order. Leading zeros that were left out are put back.
std::vector<uint8_t> number_bytes(std::string_view digits, const Units& units) {
  if (digits.size() <= 2) return digit_pairs(std::string(2 - digits.size(), '0').append(digits));
  const size_t unit_digits = size_t{2} * units.size;
  const size_t missing = (unit_digits - (digits.size() % unit_digits)) % unit_digits;
  const std::vector<uint8_t> written = digit_pairs(std::string(missing, '0').append(digits));
  std::vector<uint8_t> bytes(written.size());
  for (size_t i = 0; i < written.size(); ++i)
    bytes[units.place(i * 8, written.size()) / 8] = written[written.size() - 1 - i];
  return bytes;
}

}  // namespace

std::string to_hex(std::span<const uint8_t> bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

Result<Encoding> parse_hex(std::string_view text, const Units& units) {
  if (trim(text).size() > kMaxHexLength)
    return bad_input("the hex is longer than the limit of {} characters", kMaxHexLength);
  std::string spaced = lower_case(trim(text));
  for (size_t at = 0; (at = spaced.find("\\x", at)) != std::string::npos;)
    spaced.replace(at, 2, " 0x");
  const std::vector<std::string_view> groups = split(spaced, " \t\r\n,[]{}\"'");
  if (groups.empty()) return bad_input("no bytes given; write them as hex, such as 1f2003d5");

  std::vector<uint8_t> bytes;
  for (std::string_view digits : groups) {
    const bool prefixed = digits.starts_with("0x");
    if (prefixed) digits.remove_prefix(2);
    if (digits.empty() || digits.find_first_not_of(kDigits) != std::string_view::npos)
      return bad_input("'{}' is not hex; write bytes such as 1f2003d5 or 0x1f,0x20,0x03,0xd5",
                       printable(text, 60));
    const bool memory_order = !prefixed && groups.size() == 1;
    if (memory_order && digits.size() % 2 != 0)
      return bad_input("'{}' has an odd number of digits; a byte takes two", printable(text, 60));
    if (!prefixed && !memory_order && digits.size() > 2 &&
        digits.size() % (size_t{2} * units.size) != 0)
      return bad_input("'{}' is neither a byte nor whole {}-byte units of this target",
                       printable(digits, 60), units.size);
    const auto group = memory_order ? digit_pairs(digits) : number_bytes(digits, units);
    bytes.insert(bytes.end(), group.begin(), group.end());
  }
  if (bytes.size() > kMaxBytes)
    return bad_input("{} bytes given; an input has at most {}", bytes.size(), kMaxBytes);
  return Encoding::of(bytes);
}

}  // namespace encfuzz
