// Finds what a mistyped name was meant to be.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace encfuzz {

struct Table;

// ` (did you mean 'a' or 'b'?)` with the nearest of the names, or nothing if none is near.
std::string did_you_mean(std::string_view word, std::span<const std::string> names);
// Among the names of the table's rows. A mnemonic stands for the rows that have it.
std::string did_you_mean(std::string_view word, const Table& table);

}  // namespace encfuzz
