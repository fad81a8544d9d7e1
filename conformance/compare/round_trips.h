// What became of a decoded instruction that went through an encoder or an assembler.
#pragma once

#include "conformance/compare/comparison.h"

namespace encfuzz {

// Whether a round trip shows what its bytes are. Where the decoder died on them, the table's
// refusal stands in.
bool is_settled(const Observations& seen, size_t index, const RoundTrip& trip);

// How a further decode differs from the oracle's decode of the case.
struct Alteration {
  enum class What : uint8_t { nothing, refused, opcode, operand };

  What what = What::nothing;
  Place place;
  Datum before;
  Datum after;
};
Alteration alteration_between(const Observations& seen, size_t oracle, size_t index,
                              const Item& after);
// Adds a difference that goes from the decode of the case to these bytes, and to their decode.
Difference& add_round_trip(const Observations& seen, size_t oracle, size_t index, Sort sort,
                           const RoundTrip& trip, Alteration change, Comparison& out);

}  // namespace encfuzz
