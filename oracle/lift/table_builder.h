// Makes a table of learnt forms: names what they share, and orders those that overlap.
#pragma once

#include <map>
#include <vector>

#include "oracle/lift/draft.h"

namespace encfuzz {

using Drafts = std::map<uint32_t, std::vector<DraftForm>>;  // By the description's opcode.

// A row for each opcode. Registers keep the description's numbers.
Table build_table(const Table& description, const Drafts& drafts, const Units& units);

}  // namespace encfuzz
