// Learns an opcode's form from an encoder alone, by varying one operand at a time.
#pragma once

#include <optional>

#include "oracle/lift/draft.h"
#include "oracle/oracle.h"

namespace encfuzz {

// By register, the one to encode in its place, or kNone if the processor lacks it.
struct StandIns {
  std::vector<RegisterId> sources;
  std::vector<RegisterId> results;
};

// Nothing if the encoder has no bytes for the opcode.
std::optional<DraftForm> fit_by_encoder(Oracle& oracle, const Table& description, uint32_t opcode,
                                        const StandIns& stand_ins);

// The descriptor's first usable register, or 0, for each operand.
Operands plainest_operands(const Table& description, uint32_t opcode, const StandIns& stand_ins);

}  // namespace encfuzz
