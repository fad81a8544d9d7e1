// Finds the field of an input that an answer comes from, by changing one field at a time.
#pragma once

#include "conformance/observe/questions.h"

namespace encfuzz {

// The field whose value gives an ordinary encoding of the row this status too, which it does not
// have by itself. Null if no single field does.
const Field* field_behind_status(const Inquiry& inquiry, const Input& input, RowId hint,
                                 uint8_t status, unsigned want);

// The field that the token at this offset in the oracle's text changes with; null if none.
const Field* field_behind_token(const Inquiry& inquiry, const Input& input, std::string_view text,
                                size_t offset);

// Whether the oracle refuses the row's plain encoding and some others, the same in every run.
bool refuses_whole_row(const Inquiry& inquiry, RowId row);

// Whether it prints any row at all. A plugin may give lengths alone, or cover few rows.
bool prints_any_row(const Inquiry& inquiry);

}  // namespace encfuzz
