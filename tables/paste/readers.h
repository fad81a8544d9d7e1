// A reader for each form of pasted text.
#pragma once

#include <optional>

#include "tables/hex.h"
#include "tables/paste/paste.h"

namespace encfuzz {

// None if the text is not of the reader's form, and an error if it is but cannot be read.
using Attempt = std::optional<Result<Pasted>>;

// A line of objdump, llvm-objdump, llvm-mc or cstool, or of a hex dump.
Attempt read_listing(std::string_view line, const Units& units);
// `.byte`, `.inst` and their like.
Attempt read_directives(std::string_view line, const Notation& notation);
// Of C, Python or Rust. It may span lines.
Attempt read_literal(std::string_view text, const Units& units);
// Bytes or numbers between blanks or commas.
Result<Pasted> read_plain_hex(std::string_view text, const Units& units);

Result<Pasted> pasted_as(std::string_view form, std::span<const uint8_t> bytes);
// Appends a number of `size` bytes, in the order of `units`. `text` is for the message.
Result<> append_number(Bytes& bytes, int64_t number, unsigned size, const Units& units,
                       std::string_view text);
// The order of data, which knows nothing of an instruction's units.
inline Units data_order(const Units& units) { return {1, false, units.big_endian}; }

}  // namespace encfuzz
