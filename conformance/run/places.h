// Finds the field that a wrong answer comes from. Two faults with one symptom come from different
// fields.
#pragma once

#include <string>

#include "conformance/observe/questions.h"

namespace encfuzz {

// These give such as `register 11:7`, or nothing if no single field stands out.
std::string place_of_refusal(const Inquiry& refuser, const Input& input, RowId hint);
std::string place_of_token(const Inquiry& printer, const Input& input, std::string_view text,
                           size_t offset);

// Rows that an oracle lacks altogether go together by their extension, or else by their format.
std::string place_of_row(const Table& table, RowId row);

}  // namespace encfuzz
