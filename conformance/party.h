// An oracle that takes part in a run, joined to the target's table by opcode and register name.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conformance/target.h"
#include "oracle/oracle.h"

namespace encfuzz {

// Threads share it; each has an Oracle of its own.
struct Party {
  Party(std::string its_label, const Oracle& oracle, Table its_description, const Target& target);

  bool has_opcodes() const { return !description.rows.empty(); }
  bool is_older_than(std::string_view oracle, std::string_view other_version) const;

  // A decode's operands with the table's register numbers. A register that the table lacks is
  // kNone.
  Operands table_operands(const Item& item) const;
  // Whether those would be the same as `operands`.
  bool has_operands(const Item& item, const Operands& operands) const;
  // The reverse; nothing if the oracle lacks one of the registers.
  std::optional<Operands> own_operands(Operands operands) const;
  // Whether the class has the register, or the one of which it is a generation's copy.
  bool in_class(uint32_t register_class, RegisterId id) const;

  std::string label;  // As reports name it: `capstone-4`.
  std::string name;   // As the plugin does: `capstone`.
  std::string version;
  std::string series;  // Name and major version, which rules and baselines go by.
  bool is_origin;      // The table was lifted from this series.
  Table description;

  std::vector<RowId> row_of_opcode;
  std::vector<uint32_t> opcode_of_row;
  std::vector<RegisterId> table_register;  // By the oracle's number.
  std::vector<RegisterId> own_register;    // By the table's.

 private:
  std::vector<std::vector<bool>> class_members_;
};

}  // namespace encfuzz
