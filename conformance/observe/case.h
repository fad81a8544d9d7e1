// What the table and the oracles are asked about.
#pragma once

#include <string>

#include "tables/table.h"

namespace encfuzz {

// Bytes for the decoders or, if `text` is not empty, a line for the assemblers.
struct Input {
  uint8_t lead = 0;  // The size of an instruction at the front that opens a block for the next.
  Encoding bytes;
  std::string text;

  bool is_plain_bytes() const { return lead == 0 && text.empty() && bytes.size > 0; }
  Encoding without_lead() const { return Encoding::of(bytes.bytes().subspan(lead)); }

  friend bool operator==(const Input&, const Input&) = default;
  friend auto operator<=>(const Input&, const Input&) = default;
};

struct Case {
  Input input;
  RowId row = kNoRow;     // The row that the case was made for, if any.
  bool assemble = true;   // Assembly is the costly check, and has a budget.
  bool whole_row = true;  // Also ask what does not depend on the operands.
  bool seeded = true;     // A run with another seed would not have this case.
};

// How much is asked. Each has the questions of those before it.
enum class Scope : uint8_t {
  lengths,   // Enough for crash, validity and length.
  decoding,  // And for decode.
  everything,
};

}  // namespace encfuzz
