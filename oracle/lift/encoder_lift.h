// Writes a table for an oracle that does not decode. docs/lifting.md gives the method.
#pragma once

#include "oracle/lift/lift.h"

namespace encfuzz {

// An opcode that the encoder has no bytes for gets a row with its descriptor alone.
Lifted lift_from_encoder(std::span<const std::unique_ptr<Oracle>> oracles, const Table& description,
                         const Profile& profile);

}  // namespace encfuzz
