// Keeps what records say, beyond descriptors and forms, as a table's definitions.
#pragma once

#include "tables/import/tablegen/record_operands.h"
#include "tables/import/tablegen/register_sets.h"

namespace encfuzz::tablegen {

// Those of an instruction that are kept.
inline constexpr std::string_view kDefinedFields =
    "AddedComplexity AsmMatchConverter AsmString AsmVariantName Constraints DecoderMethod "
    "DecoderNamespace DisableEncoding InOperandList Itinerary OutOperandList Pattern "
    "PostEncoderMethod Predicates SchedRW TwoOperandAliasConstraint hasCompleteDecoder "
    "isAsmParserOnly isCodeGenOnly";

class RecordDefinitions {
 public:
  RecordDefinitions(Table& table, const Records& records, RegisterSets& sets);

  // With those of the records that it uses.
  void add(const Record& instruction, const RecordOperands& operands, const Row& row);

 private:
  // An anonymous record goes by what it holds.
  std::string name_of(const std::string& name, unsigned depth = 0) const;
  std::string text_of(const Init& value, unsigned depth = 0) const;
  void keep(const Record& record, std::string_view field, Definition& definition) const;
  void add_used(const Record* record, unsigned depth = 0);

  Table& table_;
  const Records& records_;
  RegisterSets& sets_;
  std::vector<std::string_view> instruction_fields_;
};

}  // namespace encfuzz::tablegen
