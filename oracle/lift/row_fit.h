// Learns the forms of one opcode.
#pragma once

#include <vector>

#include "oracle/lift/draft.h"
#include "oracle/lift/observation.h"

namespace encfuzz {

struct Clues {
  std::vector<Observation> exemplars;
  std::vector<Observation> missed;  // Exemplars that an earlier fit did not predict.
  std::vector<Word> strays;         // Words that an earlier fit claimed, but are not this opcode's.
};

std::vector<DraftForm> fit_row(Prober& prober, const Table& description, const Clues& clues);

}  // namespace encfuzz
