// Compares encodings by what two sides make of the same bytes. That works for an oracle, which
// states none, and for two tables that state theirs in different terms.
#pragma once

#include "conformance/compare/table_diff.h"
#include "oracle/oracle.h"

namespace encfuzz {

struct ProbedSide {
  const Table& table;
  Oracle* oracle = nullptr;  // If it is given, the table is its description.
};

// Tries a few encodings of each shared row, and each with one bit changed. They come from the
// sides' tables and from `own`, the target's, if there is one.
void probe_encodings(const ProbedSide& before, const ProbedSide& after, const Table* own,
                     TableDiff& diff);

}  // namespace encfuzz
