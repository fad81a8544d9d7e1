// The lines that disassemblers print. Their columns tell an address and a mnemonic from the bytes,
// since either may look like hex.
#include <algorithm>

#include "tables/io/text.h"
#include "tables/paste/comment.h"
#include "tables/paste/readers.h"

namespace encfuzz {
namespace {

struct Cell {
  std::string_view text;
  std::string_view space;  // Before it.
  std::string_view rest;   // From it to the end of the line.

  bool begins_column() const { return space.size() > 1 || space == "\t"; }
};
using Cells = std::span<const Cell>;

std::vector<Cell> cells_of(std::string_view line) {
  std::vector<Cell> cells;
  const char* end = line.begin();
  for (const std::string_view word : split(line, " \t")) {
    cells.push_back({word, {end, word.begin()}, {word.begin(), line.end()}});
    end = word.end();
  }
  return cells;
}

bool has_digit(std::string_view word) {
  return word.find_first_of("0123456789") != std::string_view::npos;
}

bool is_address(std::string_view word) { return is_hex(word) && word.size() <= 16; }

bool is_operand(const Cell& cell) {
  return std::string_view("0123456789%$-").contains(cell.text[0]) || cell.text.ends_with(',');
}

// How many of the cells are the bytes, or 0 if they do not begin with bytes that end clearly.
size_t count_byte_cells(Cells cells, const Units& units) {
  if (cells.empty()) return 0;
  const size_t width = cells[0].text.size();
  if (width != 2 && (units.size == 1 || width % (size_t{2} * units.size) != 0)) return 0;
  const auto is_group = [&](const Cell& cell) {
    return cell.text.size() == width && is_hex(cell.text);
  };
  if (std::ranges::all_of(cells, is_group)) return cells.size();
  size_t count = 0;
  while (is_group(cells[count]) && (count == 0 || !cells[count].begins_column())) ++count;
  // A mnemonic such as SystemZ's `ae` passes for a byte until its operand shows.
  if (count > 0 && is_operand(cells[count]) && !has_digit(cells[count - 1].text)) --count;
  const Cells text = cells.subspan(count);
  if (is_operand(text[0]) || (is_hex(text[0].text) && has_digit(text[0].text))) return 0;
  if (is_group(text[0]) && (!is_operand(text[1]) || is_group(text[1]))) return 0;
  if (units.size == 1 && text.size() == 1 && text[0].text.size() <= width) return 0;
  // Without a column, as after a shell has split the line, a damaged byte would pass for text.
  const bool whole = count * width / 2 % units.size == 0;
  const bool damaged = text[0].text.size() <= width && has_digit(text[0].text) &&
                       (text.size() == 1 || !text[1].text.ends_with('='));
  return text[0].begins_column() || (whole && !damaged) ? count : 0;
}

Result<Pasted> read_byte_cells(std::string_view form, Cells cells, size_t count,
                               const Units& units) {
  Bytes bytes;
  for (const Cell& cell : cells.first(count))
    std::ranges::copy(number_bytes(cell.text, units), std::back_inserter(bytes));
  ENCFUZZ_TRY(pasted, pasted_as(form, bytes));
  pasted.has_text = count < cells.size();
  return pasted;
}

Result<Pasted> read_encoding_comment(std::string_view after) {
  const auto [list, rest] = cut(trim(after), "]");
  const std::vector<std::string_view> words = split(list, "[, \t");
  Bytes bytes;
  for (const std::string_view word : words) {
    if (word.size() > 4 || !has_hex_prefix(word) || !is_hex(word.substr(2)))
      return bad_input("'{}' is not a byte; if it is a fixup, write the bits that it stands for",
                       printable(word, 40));
    bytes.push_back(number_bytes(word.substr(2), {})[0]);
  }
  if (list == trim(after) || rest.contains("encoding:"))
    return bad_input("expected one whole list after 'encoding:', such as [0x1f,0x20,0x03,0xd5]");
  return pasted_as("llvm-mc's encoding", bytes);
}

// AMDGPU's: `s_branch 1  // 000000000008: BF820001 <.text+0x10>`.
Attempt read_trailing_words(std::string_view line, const Units& units) {
  const auto [address, words] = cut(cut(line, "//").second, ":");
  if (trim(address).size() < 8 || !is_address(trim(address))) return std::nullopt;
  const std::vector<Cell> cells = cells_of(without_comment(cut(words, "<").first));
  if (cells.empty() || count_byte_cells(cells, units) != cells.size())
    return bad_input("'{}' is not bytes or whole {}-byte units", printable(trim(words), 60),
                     units.size);
  return read_byte_cells("the comment of a line of llvm-objdump", cells, cells.size(), units);
}

// xxd, `hexdump -C` and `objdump -s` group bytes in memory order, and repeat them as characters.
Attempt read_dump(Cells cells) {
  Bytes bytes;
  std::string characters;
  for (size_t i = 1; i + 1 < cells.size(); ++i) {
    if (!is_hex(cells[i].text) || cells[i].text.size() % 2 != 0) break;
    for (const uint8_t byte : digit_pairs(cells[i].text)) {
      bytes.push_back(byte);
      characters += byte >= ' ' && byte <= '~' ? static_cast<char>(byte) : '.';
    }
    const Cell& next = cells[i + 1];
    if ((next.rest == trim(characters) && (next.begins_column() || !is_hex(next.text))) ||
        next.rest == "|" + characters + "|")
      return pasted_as("a line of a hex dump", bytes);
  }
  return std::nullopt;
}

Result<Pasted> read_objdump(std::string_view address, Cells cells, const Units& units) {
  const size_t count = count_byte_cells(cells, units);
  if (count == 0)
    return bad_input(
        "after the address {}, '{}' does not begin with bytes or whole {}-byte units; give those "
        "alone",
        address, cells.empty() ? "" : printable(cells[0].rest, 60), units.size);
  if (count == cells.size() && cells[0].text.size() > 2 && address.size() > 1 && address[0] == '0')
    return bad_input(
        "'{}' may be from a hex dump or a disassembly, whose orders differ; give the whole line",
        printable(cells[0].rest, 60));
  ENCFUZZ_TRY(pasted, read_byte_cells("a line of objdump", cells, count, units));
  pasted.address = parse_integer(fmt::format("0x{}", address));
  return pasted;
}

// cstool has no colon after its address, but two spaces; and it prints bytes for every target.
Attempt read_cstool(Cells cells, const Units& units) {
  const std::string_view address = cells[0].text;
  const Cells rest = cells.subspan(1);
  const size_t count = count_byte_cells(rest, units);
  if (count == 0 || rest[0].text.size() != 2 || count % units.size != 0 ||
      (address.size() > 1 && address[0] == '0'))
    return std::nullopt;
  const bool has_text = count < rest.size();
  const bool apart = rest[0].space.size() > 1;
  if (!apart && (!has_text || (units.size == 1 && address.size() % 2 == 0))) return std::nullopt;
  if (!has_text && address.size() % 2 == 0) {
    if (count > 1 && rest[1].space == rest[0].space) return std::nullopt;
    if (units.size == 1)
      return bad_input(
          "'{}' may be an address or bytes; leave it out, or put one space between all bytes",
          address);
  }
  return read_byte_cells("a line of cstool, without its address", rest, count, units);
}

// The part of a line from the bytes on.
Attempt read_without_address(Cells cells, const Units& units) {
  const size_t count = count_byte_cells(cells, units);
  const size_t width = cells[0].text.size();
  if (count == 0 || count == cells.size() || count * width / 2 % units.size != 0 ||
      cells[count].text.starts_with(';') || std::ranges::all_of(cells, is_hex, &Cell::text))
    return std::nullopt;
  // Where no column ends the bytes, only their length shows that the first is no address.
  if (!cells[count].begins_column() &&
      (units.size == 1 || count + 1 == cells.size() || cells[count].text.size() == width))
    return std::nullopt;
  // objdump prints such a word as a number, and `decode` in memory order.
  if (count == 1 && number_bytes(cells[0].text, units) != digit_pairs(cells[0].text))
    return bad_input(
        "'{0}' has text after it but no address to show its order; write 0x{0} for a number, or "
        "{0} alone for memory order",
        printable(cells[0].text, 60));
  return read_byte_cells("bytes and their disassembly", cells, count, units);
}

}  // namespace

Attempt read_listing(std::string_view line, const Units& units) {
  if (line.contains("encoding:")) return read_encoding_comment(cut(line, "encoding:").second);
  if (Attempt words = read_trailing_words(line, units)) return words;
  const std::vector<Cell> cells = cells_of(line);
  if (cells.size() < 2) return std::nullopt;
  const bool has_colon = cells[0].text.ends_with(':');
  const std::string_view address = cells[0].text.substr(0, cells[0].text.size() - has_colon);
  // `1: .byte 0x90` has a label.
  if (!is_address(address) || (has_colon && cells[1].text.starts_with('.'))) return std::nullopt;
  if (address.size() >= 4)
    if (Attempt dump = read_dump(cells)) return dump;
  if (has_colon) return read_objdump(address, Cells(cells).subspan(1), units);
  // A comment is no disassembly, and so does not show that a line has an address.
  const std::vector<Cell> code = cells_of(without_comment(line));
  if (Attempt cstool = read_cstool(code, units)) return cstool;
  return read_without_address(code, units);
}

}  // namespace encfuzz
