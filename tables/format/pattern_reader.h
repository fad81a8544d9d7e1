// Reads a row's pattern of fixed, should-be, ignored and field bits.
#pragma once

#include <span>
#include <string_view>

#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz {

// Takes the pattern from the front of `words`. `used_bits` are the layout's.
Result<Form> read_pattern(std::string_view row, const Table& table, uint32_t layout_id,
                          const Word& used_bits, std::span<const std::string_view>& words);

}  // namespace encfuzz
