// What the table and the oracles are asked about.
#pragma once

#include <optional>
#include <string>

#include "tables/table.h"

namespace encfuzz {

// Where and how an instruction is decoded. Every case is decoded in the usual setting: at address
// 0, in the target's own syntax, and with nothing before it. Some are then tried in others.
struct Setting {
  bool is_usual() const { return address == 0 && syntax.empty() && before.size == 0; }
  friend bool operator==(const Setting&, const Setting&) = default;
  friend auto operator<=>(const Setting&, const Setting&) = default;

  uint64_t address = 0;
  std::string syntax = {};
  Encoding before = {};  // An instruction that is decoded first, and must make no difference.
};

// What sort of setting it is: `address`, `sequence`, `syntax att`, or nothing.
inline std::string stage_name(const Setting& setting) {
  if (setting.before.size > 0) return "sequence";
  if (!setting.syntax.empty()) return "syntax " + setting.syntax;
  return setting.address != 0 ? "address" : "";
}

// Which other settings a run tries.
struct SettingChoice {
  bool is_whole() const { return any && !address && syntax.empty(); }

  std::optional<uint64_t> address = {};  // Only this one.
  std::string syntax = {};               // Likewise.
  bool any = true;
};

// Bytes for the decoders or, if `text` is not empty, a line for the assemblers.
struct Input {
  uint8_t lead = 0;  // The size of an instruction at the front that opens a block for the next.
  Encoding bytes;
  std::string text;
  Setting setting = {};  // Unless it is the usual one, the only other to try.

  Input with_bytes(const Encoding& other) const { return {lead, other, {}, setting}; }
  bool is_plain_bytes() const { return lead == 0 && text.empty() && bytes.size > 0; }
  Encoding without_lead() const { return Encoding::of(bytes.bytes().subspan(lead)); }

  friend bool operator==(const Input&, const Input&) = default;
  friend auto operator<=>(const Input&, const Input&) = default;
};

// Editions of the checks and cases. A new sort of either needs a new one, if baselines already list
// its kind.
inline constexpr uint8_t kEditionOfLines = 3;
inline constexpr uint8_t kEditionOfSiblings = 4;
inline constexpr uint8_t kEdition = 5;  // It has more rows, as the profiles say.

struct Case {
  Input input;
  RowId row = kNoRow;     // The row that the case was made for, if any.
  bool assemble = true;   // Assembly is the costly check, and has a budget.
  bool whole_row = true;  // Also ask what does not depend on the operands.
  bool seeded = true;     // A run with another seed would not have this case.
  bool execute = true;    // Running it costs as much as a hundred cases.
  uint8_t edition = 1;    // The first whose runs have it.
};

// How much is asked. Each has the questions of those before it.
enum class Scope : uint8_t {
  lengths,   // Enough for crash, validity and length.
  decoding,  // And for decode.
  everything,
};

}  // namespace encfuzz
