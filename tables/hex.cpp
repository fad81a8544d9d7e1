#include "tables/hex.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "tables/io/text.h"

namespace encfuzz {
namespace {

std::string_view without_prefix(std::string_view group) {
  return group.substr(has_hex_prefix(group) ? 2 : 0);
}

// Digits without 0x are hex only where nothing suggests a list of decimal numbers.
Result<> check_base(std::string_view text, std::span<const std::string_view> groups) {
  const bool has_prefixes = std::ranges::any_of(groups, has_hex_prefix);
  for (const std::string_view group : groups) {
    if (has_hex_prefix(group)) continue;
    if (has_prefixes && (group.size() > 1 || group[0] > '9'))
      return bad_input("'{}' lacks the 0x that others have; give it to all or to none",
                       printable(group, 60));
    if (!has_prefixes && group.size() == 1)
      return bad_input(
          "'{}' has one digit, and a byte takes two; leave out an address, and put decimal "
          "numbers in brackets",
          group);
  }
  if (has_prefixes || groups.size() < 2 || !text.contains(',') ||
      std::ranges::any_of(groups, is_surely_hex))
    return {};
  return bad_input("'{}' may be decimal or hex; put it in brackets if decimal, or write 0x",
                   printable(text, 60));
}

}  // namespace

std::string to_hex(std::span<const uint8_t> bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

bool is_hex(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](unsigned char c) { return std::isxdigit(c) != 0; });
}

bool is_surely_hex(std::string_view digits) {
  return is_hex(digits) && ((digits.size() > 1 && digits[0] == '0') ||
                            digits.find_first_not_of("0123456789") != std::string_view::npos);
}

bool has_hex_prefix(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X");
}

Bytes digit_pairs(std::string_view digits) {
  const auto value = [](char c) { return c <= '9' ? c - '0' : (c | 0x20) - 'a' + 10; };
  Bytes bytes(digits.size() / 2);
  for (size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = (value(digits[2 * i]) * 16) + value(digits[(2 * i) + 1]);
  return bytes;
}

Bytes number_bytes(std::string_view digits, const Units& units) {
  const size_t unit_digits = digits.size() <= 2 ? 2 : size_t{2} * units.size;
  const size_t missing = (unit_digits - (digits.size() % unit_digits)) % unit_digits;
  Bytes written = digit_pairs(std::string(missing, '0').append(digits));
  if (written.size() == 1) return written;
  Bytes bytes(written.size());
  for (size_t i = 0; i < written.size(); ++i)
    bytes[units.place(i * 8, written.size()) / 8] = written[written.size() - 1 - i];
  return bytes;
}

Result<> check_hex_length(std::string_view text) {
  if (text.size() <= kMaxHexLength) return {};
  return bad_input("the hex is longer than the limit of {} characters", kMaxHexLength);
}

Result<Encoding> encoding_of_bytes(std::span<const uint8_t> bytes) {
  if (bytes.empty()) return bad_input("no bytes given; write them as hex, such as 1f2003d5");
  if (bytes.size() > kMaxBytes)
    return bad_input("{} bytes given; an input has at most {}", bytes.size(), kMaxBytes);
  return Encoding::of(bytes);
}

Result<HexGroups> parse_hex_groups(std::string_view text, const Units& units) {
  const std::vector<std::string_view> groups = split(text, " \t\r\n,");
  if (!std::ranges::all_of(groups, [](auto group) { return is_hex(without_prefix(group)); }))
    return bad_input("'{}' is not hex; write bytes such as 1f2003d5 or 0x1f,0x20,0x03,0xd5",
                     printable(text, 60));
  ENCFUZZ_CHECK(check_base(text, groups));
  HexGroups read;
  for (const std::string_view group : groups) {
    const std::string_view digits = without_prefix(group);
    const bool bare = digits == group;
    const bool in_order = bare && (groups.size() == 1 || units.size == 1) && digits.size() > 1;
    const bool is_number = !in_order && digits.size() > 2;
    if (digits.size() % 2 != 0 && (in_order || (is_number && units.size == 1)))
      return bad_input("'{}' has an odd number of digits; a byte takes two", printable(group, 60));
    if (is_number && bare && digits.size() % (size_t{2} * units.size) != 0)
      return bad_input("'{}' is neither a byte nor whole {}-byte units of this target",
                       printable(group, 60), units.size);
    if (units.size > 1 && !read.bytes.empty() && is_number != read.numbers)
      return bad_input("'{}' mixes bytes with longer numbers; write every byte by itself",
                       printable(text, 60));
    read.numbers |= is_number;
    std::ranges::copy(in_order ? digit_pairs(digits) : number_bytes(digits, units),
                      std::back_inserter(read.bytes));
  }
  return read;
}

Result<Encoding> parse_hex(std::string_view text, const Units& units) {
  ENCFUZZ_CHECK(check_hex_length(trim(text)));
  ENCFUZZ_TRY(groups, parse_hex_groups(trim(text), units));
  return encoding_of_bytes(groups.bytes);
}

}  // namespace encfuzz
