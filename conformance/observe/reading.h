// Sets one oracle's decode against one row of a specification.
#pragma once

#include <string>

#include "conformance/observe/observations.h"
#include "conformance/observe/specification.h"

namespace encfuzz {

// An oracle's decode of a word.
struct Reading {
  const OracleFacts& oracle;
  const Item& item;
  // For an oracle that gives only text, the reference and its decode, which may vouch for an alias.
  const OracleFacts* reference = nullptr;
  const Item* reference_item = nullptr;

  // The opcode's mnemonic, or else the printed one.
  std::string mnemonic() const;
  // The oracle's, or else the reference's; empty if neither gives one.
  std::string_view opcode_name() const;
  Specification::Naming naming(const Specification& specification, RowId row) const;
};

// `references` are the reference's decodes of the same words, if it was asked.
Reading reading_of(const Oracles& oracles, size_t oracle, std::span<const Item> items,
                   std::span<const Item> references, size_t index);
Reading reading_of(const Observations& seen, size_t oracle, size_t index);

// Whether the length is the row's, but for a literal word that every encoding of the instruction
// has. Only an exact source has to tell of those.
bool has_length(const Specification& specification, RowId row, const Target& own, const Word& word,
                unsigned length);

// The first of the instruction's fields whose value is not among the operands, or null. Registers
// go by name, in any case and up to an underscore. A one-bit field may choose the opcode instead.
const Field* missing_operand(const Table& table, const Instruction& instruction,
                             const Reading& reading);

}  // namespace encfuzz
