// Reads an encoding as people paste it, from a tool's output or from source code. docs/inputs.md
// lists the forms.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tables/decoder.h"
#include "tables/profile.h"

namespace encfuzz {

// How a target's tools and manuals write numbers.
struct Notation {
  Units units;
  unsigned word_size = 0;  // Of `.word`, if it is known.
};
Notation notation_of(const Profile& profile, const Table& table);

struct Pasted {
  bool may_continue() const { return address && has_text; }

  Encoding bytes;
  std::string_view form;            // Ends "read as". Bytes that leave no doubt have none.
  std::optional<uint64_t> address;  // Of a line of objdump.
  bool has_text = false;            // A disassembly follows the bytes.
};

// The bytes of several lines are joined.
Result<Pasted> read_pasted(std::string_view text, const Notation& notation);

// A blank line, a comment, or one of the headings and labels that the tools print.
bool holds_no_bytes(std::string_view line);
// objdump puts the end of a long instruction on a line of its own.
bool continues(const Pasted& first, const Pasted& next);
Result<> append(Pasted& first, const Pasted& next);

// How the text was read, for its writer to check; empty if there is no other way to read it.
std::string describe_reading(const Pasted& pasted, const Decoder& decoder);

}  // namespace encfuzz
