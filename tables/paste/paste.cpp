#include "tables/paste/paste.h"

#include <algorithm>

#include "tables/io/text.h"
#include "tables/paste/comment.h"
#include "tables/paste/readers.h"

namespace encfuzz {
namespace {

constexpr std::string_view kBareWord = "bytes in memory order";

// Whether the line has bytes in what would otherwise be a comment.
bool has_bytes_in_comment(std::string_view line) {
  const std::string_view address = trim(cut(cut(line, "//").second, ":").first);
  return line.contains("encoding:") || (address.size() >= 8 && is_hex(address));
}

Attempt read_line(std::string_view line, const Notation& notation) {
  if (Attempt listing = read_listing(line, notation.units)) return listing;
  return read_directives(line, notation);
}

Result<Pasted> read_lines(std::span<const std::string_view> lines, const Notation& notation) {
  std::optional<Pasted> all;
  for (const std::string_view line : lines) {
    const Attempt attempt = read_line(line, notation);
    if (!attempt)
      return bad_input("'{}' is not of the same form as the line above it; leave it out",
                       printable(line, 60));
    if (!*attempt) return *attempt;
    if (all) ENCFUZZ_CHECK(append(*all, **attempt));
    if (!all) all = **attempt;
  }
  return *all;
}

}  // namespace

// A scheme's bytes are no number, and its manual prints them in memory order.
Notation notation_of(const Profile& profile, const Table& table) {
  return {table.scheme != nullptr ? Units{.size = 1, .high_first = true} : table.units,
          static_cast<unsigned>(profile.word_size)};
}

Result<Pasted> pasted_as(std::string_view form, std::span<const uint8_t> bytes) {
  ENCFUZZ_TRY(encoding, encoding_of_bytes(bytes));
  return Pasted{.bytes = encoding, .form = form};
}

Result<> append_number(Bytes& bytes, int64_t number, unsigned size, const Units& units,
                       std::string_view text) {
  const uint64_t bits = static_cast<uint64_t>(number) & low_bits(size * 8);
  if (size < 8 && (text.starts_with('-') ? number < -(int64_t{1} << ((size * 8) - 1))
                                         : static_cast<uint64_t>(number) != bits))
    return bad_input("'{}' does not fit in {} bits", printable(text, 40), size * 8);
  std::ranges::copy(number_bytes(fmt::format("{:0{}x}", bits, size * 2), units),
                    std::back_inserter(bytes));
  return {};
}

Result<Pasted> read_plain_hex(std::string_view text, const Units& units) {
  ENCFUZZ_TRY(groups, parse_hex_groups(text, units));
  if (groups.numbers)
    return pasted_as("numbers, as the target's manual prints an instruction", groups.bytes);
  return pasted_as(is_hex(trim(text)) ? kBareWord : "", groups.bytes);
}

bool holds_no_bytes(std::string_view line) {
  if (is_hex(line) || has_bytes_in_comment(line)) return false;
  const std::string_view code = without_comment(line);
  const auto [first, rest] = cut(code, " ");
  const bool is_symbol = is_hex(first) && trim(rest).starts_with('<') && line.ends_with(">:");
  return code.empty() || is_symbol || code == "..." || code == ".text" ||
         line.starts_with("Disassembly of section ") ||
         trim(cut(line, ":").second).starts_with("file format ");
}

bool continues(const Pasted& first, const Pasted& next) {
  return first.may_continue() && !next.has_text &&
         next.address == *first.address + first.bytes.size;
}

Result<> append(Pasted& first, const Pasted& next) {
  Bytes bytes(first.bytes.bytes().begin(), first.bytes.bytes().end());
  std::ranges::copy(next.bytes.bytes(), std::back_inserter(bytes));
  ENCFUZZ_TRY(joined, encoding_of_bytes(bytes));
  first.bytes = joined;
  return {};
}

Result<Pasted> read_pasted(std::string_view text, const Notation& notation) {
  text = trim(text);
  ENCFUZZ_CHECK(check_hex_length(text));
  if (is_hex(text) && text.size() % 2 == 0) return pasted_as(kBareWord, digit_pairs(text));
  std::vector<std::string_view> lines = split(text, "\r\n");
  for (std::string_view& line : lines) line = trim(line);
  std::erase_if(lines, holds_no_bytes);
  if (!lines.empty() && read_line(lines[0], notation)) return read_lines(lines, notation);
  if (const Attempt literal = read_literal(text, notation.units)) return *literal;
  std::string plain;
  for (const std::string_view line : lines) {
    if (read_line(line, notation))
      return bad_input("'{}' is not of the same form as '{}'; leave one out", printable(line, 60),
                       printable(lines[0], 60));
    plain.append(without_comment(line)).append(" ");
  }
  return read_plain_hex(trim(plain), notation.units);
}

std::string describe_reading(const Pasted& pasted, const Decoder& decoder) {
  if (pasted.form.empty()) return "";
  const std::string digits = to_hex(pasted.bytes);
  if (pasted.form != kBareWord) return fmt::format("read as {}: {}", pasted.form, digits);
  const Table& table = decoder.table();
  if (table.scheme != nullptr || pasted.bytes.size % table.units.size != 0) return "";
  const Encoding other = Encoding::of(number_bytes(digits, table.units));
  const Instruction instruction = decoder.decode(other);
  if (other == pasted.bytes || !instruction.valid() || instruction.length != other.size) return "";
  return fmt::format("read {0} as {1}; as a number it is {2}, for which write 0x{0}", digits,
                     kBareWord, printable(table.rows[instruction.row].name));
}

}  // namespace encfuzz
