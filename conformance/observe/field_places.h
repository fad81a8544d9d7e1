// Ties the fields of a specification's row to an oracle's operands, by their names.
#pragma once

#include "conformance/observe/questions.h"
#include "conformance/observe/specification.h"

namespace encfuzz {

// Changes each field in the encodings that the oracle accepted, and sees which operand and which
// piece of the text follow. Fills in the standing's misplaced and unplaced fields.
void place_fields(const Inquiry& inquiry, const Specification& specification, RowId row,
                  Standing& standing);

}  // namespace encfuzz
