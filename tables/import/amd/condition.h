// Reads the condition under which an encoding applies, such as `SRC0 == 255` for a literal.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tables/bit_field.h"
#include "tables/import/amd/xml.h"

namespace encfuzz::amd {

using FieldBits = std::map<std::string, BitField, std::less<>>;
// For each field that a condition names, whether it allows each value.
using Allowed = std::map<std::string, std::vector<bool>>;

// Takes either of AMD's notations. Gives nothing for a condition that does not limit each field
// on its own, or that has an unknown operator.
std::optional<Allowed> read_condition(Element expression, const FieldBits& fields);

}  // namespace encfuzz::amd
