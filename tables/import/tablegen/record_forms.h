// Makes forms from the `Inst` bits of Instruction records.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "tables/import/tablegen/record_operands.h"
#include "tables/import/tablegen/records.h"
#include "tables/import/tablegen/register_sets.h"
#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz::tablegen {

class RecordForms {
 public:
  RecordForms(Table& table, RegisterSets& sets) : table_(table), sets_(sets) {}

  // `encoding` is the instruction, or what stands for it in one hardware mode. Adds nothing where
  // that has no `Inst`, or one that a layout cannot hold.
  Result<> add_form(const Record& encoding, const RecordOperands& operands, Row& row,
                    std::string_view mode = "");
  // As in LLVM's decoders, a form yields to those that fix its bits and more.
  void rank_forms();

 private:
  uint32_t number_type(uint64_t indices);
  // kNone where the members' numbers do not evidently give the field's values.
  Result<uint32_t> register_type(const Record& register_class, uint64_t indices);
  Guard equal_bits(uint8_t first, uint8_t second);
  uint32_t intern(Layout layout, const std::string& decoder_namespace, std::string_view mode);

  Table& table_;
  RegisterSets& sets_;
  std::map<std::pair<const Record*, uint64_t>, uint32_t> types_;
  std::map<std::string, uint32_t> layouts_;
};

}  // namespace encfuzz::tablegen
