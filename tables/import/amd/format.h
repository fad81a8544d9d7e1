// One of AMD's <Encoding>s: the bits that its instructions share.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tables/import/amd/condition.h"
#include "tables/import/amd/xml.h"
#include "tables/import/pattern.h"

namespace encfuzz::amd {

struct Format {
  std::string name;  // AMD's, such as `ENC_VOP2`.
  unsigned width = 0;
  Word mask;
  std::vector<Word> identifiers;
  BitField opcode;
  FieldBits fields;
  std::map<std::string, std::optional<Allowed>> conditions;
};

Result<Format> read_format(const XmlFile& file, Element encoding);

// The name, the width, the fixed bits and the fields of an instruction. Gives nothing if one
// pattern cannot say which bits it has. Errors do not say where.
Result<std::optional<Pattern>> lay_out(const Format& format, const std::string& instruction,
                                       unsigned opcode, const std::string& condition);

// What a table calls one of AMD's fields.
std::string field_name(std::string_view name);

}  // namespace encfuzz::amd
