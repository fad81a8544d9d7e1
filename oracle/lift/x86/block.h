// Sixteen neighbouring opcodes of one map, decoded with every value of the bits that can choose an
// instruction: the selector.
#pragma once

#include <span>
#include <vector>

#include "oracle/lift/observation.h"
#include "tables/x86/packing.h"

namespace encfuzz::x86 {

enum class Addressing : uint8_t { none, reg, memory };  // What ModRM gives, if there is one.

// The selector values that one form is to describe.
struct Group {
  uint32_t opcode = 0;
  unsigned immediate = 0;  // In bytes.
  // A bit for each operand that is a register outside its class. Some prefixes make an oracle read
  // an opcode's registers at another size, which takes other fields.
  uint64_t misfits = 0;
  std::vector<uint32_t> members;  // In ascending order.
};

// One decode, with the word that the bytes really have.
struct Sighting {
  Word word;
  std::vector<Value> operands;
  bool inside = false;
};

BitField field_of(uint64_t mask);

class Block {
 public:
  // `first` has the kind, the map and the first opcode.
  Block(Prober& prober, const Table& description, Mode mode, const Word& first,
        Addressing addressing);

  const BitField& selector() const { return selector_; }
  Mode mode() const { return mode_; }
  Addressing addressing() const { return addressing_; }
  const std::vector<Group>& groups() const { return groups_; }
  // kNone for a value that gives no instruction.
  uint32_t group_of(uint64_t value) const { return group_of_[value]; }
  // With every other bit at a value that all instructions accept.
  Word word_of(uint64_t value) const { return selector_.put(base_, value); }

  // Tells for each word whether it is of the group, and if so its operands.
  std::vector<Sighting> probe(uint32_t group, std::span<const Word> words) const;

 private:
  // Nothing if the word's bytes are not of this block: an opcode that is a prefix, say.
  std::optional<Unpacked> round_trip(const Word& word) const;
  uint64_t misfits_of(const Item& item) const;
  void enumerate();

  Prober* prober_;
  const Table* description_;
  Mode mode_;
  Addressing addressing_;
  Word base_;
  BitField selector_;
  std::vector<Group> groups_;
  std::vector<uint32_t> group_of_;
};

}  // namespace encfuzz::x86
