// What a specification says that an instruction reads and writes, in place of a descriptor.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tables/result.h"

namespace encfuzz {

// The name by which an access means memory, and not a register.
inline constexpr std::string_view kMemory = "MEMORY";

// One result or source.
struct Access {
  friend bool operator==(const Access&, const Access&) = default;

  unsigned bits = 0;       // Of an operand; 0 if the size is not stated.
  std::string fixed = {};  // Or else the one register that it always is, in capitals, or kMemory.
  std::string field = {};  // Of an operand, if stated. A result that is read is in both lists.
};

struct Usage {
  friend bool operator==(const Usage&, const Usage&) = default;

  bool is_stated() const { return results || sources || !category.empty(); }

  // A list that is stated has every operand that is a register, in order.
  std::optional<std::vector<Access>> results;
  std::optional<std::vector<Access>> sources;
  std::string category;  // The source's class of instruction, in lower case.
};

// As in `vdst:2,16b,?,SCC`: sizes in 32-bit words or in bits, or names. `none` is the empty list.
Result<std::vector<Access>> parse_accesses(std::string_view text);
std::string format_accesses(const std::vector<Access>& accesses);

}  // namespace encfuzz
