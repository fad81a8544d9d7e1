// Pasting text as a user of a target would.
#pragma once

#include "tables/hex.h"
#include "tables/paste/paste.h"
#include "tests/support.h"

namespace encfuzz {

inline Notation notation_for(const std::string& target) {
  const Profile profile = must(installation().profile(target));
  Table table;
  table.units = profile.units;
  table.scheme = profile.scheme;
  return notation_of(profile, table);
}

// The bytes, or why there are none.
inline std::string pasted(const Notation& notation, std::string_view text) {
  const Result<Pasted> read = read_pasted(text, notation);
  return read ? to_hex(read->bytes) : "refused: " + read.error().message;
}

}  // namespace encfuzz
