// What a descriptor or a detail says that an instruction does, in an emulator's registers.
#pragma once

#include "oracle/item.h"
#include "oracle/qemu/machine.h"
#include "tables/table.h"

namespace encfuzz {

// Registers go by the reference's numbers.
struct Claims {
  bool knows_registers = false;
  bool knows_memory = false;
  bool knows_flow = false;
  bool loads = false;
  bool stores = false;
  bool branches = false;
  std::vector<RegisterId> reads = {};
  std::vector<RegisterId> writes = {};
  // Sources that share a result's bits and are not tied to it, so that a compiler may give the two
  // different registers. They are not among `reads`.
  std::vector<RegisterId> untied = {};
};

// `registers` has the reference's number for each of the oracle's, or kNone.
Claims claims_of(const Item& item, std::span<const RegisterId> registers);
// Nothing is known of a row without a descriptor for these operands, which are the reference's.
Claims claims_of(const Table& table, const Row& row, const Operands& operands,
                 const Registers& known);
// `fields` are the operands', if the table has them.
void apply_ties(const Table& table, const Row& row, std::span<const Field> fields,
                const Operands& operands, Claims& claims);

// The bits of a machine that each of the reference's registers stands for.
class SliceMap {
 public:
  SliceMap(const Machine& machine, const Table& description);

  std::span<const Machine::Slice> of(RegisterId id) const;
  // The first that has some of those bits of the unit, or kNone.
  RegisterId find(std::span<const RegisterId> ids, uint32_t unit, const UnitBits& bits) const;

 private:
  std::vector<Machine::Slice> by_parts(RegisterId id) const;
  std::span<const RegisterId> parts_of(const RegisterId& id) const;

  const Table* description_;
  std::vector<RegisterId> named_;  // Those that the machine names.
  mutable std::vector<std::optional<std::vector<Machine::Slice>>> slices_;
};

}  // namespace encfuzz
