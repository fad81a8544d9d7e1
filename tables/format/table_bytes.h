// A table as bytes that only this very build can read back.
#pragma once

#include <string>
#include <string_view>

#include "tables/table.h"

namespace encfuzz {

std::string bytes_of_table(const Table& table);
// It checks nothing: the bytes must be exactly those.
Table table_of_bytes(std::string_view bytes);

}  // namespace encfuzz
