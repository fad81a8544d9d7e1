// Decodes bytes by a table, which it compiles into a decision tree.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "tables/table.h"

namespace encfuzz {

class Decoder {
 public:
  // A list gives the same answers. It is ready at once, and better for a few hundred decodes.
  enum class Search : uint8_t { tree, list };

  // The table must outlive the decoder, unchanged.
  explicit Decoder(const Table& table, Search search = Search::tree);

  // Decodes the instruction at the start of the `size` bytes in `word`. Allocates nothing.
  // Under a scheme, this takes a word that is already unpacked, and gives its layout's size.
  bool decode(const Word& word, unsigned size, Instruction& instruction) const;
  bool decode(const Encoding& encoding, Instruction& instruction) const {
    return table_->scheme == nullptr ? decode(encoding.word, encoding.size, instruction)
                                     : decode_by_scheme(encoding, instruction);
  }
  Instruction decode(const Encoding& encoding) const {
    Instruction instruction;
    decode(encoding, instruction);
    return instruction;
  }

  const Table& table() const { return *table_; }

 private:
  // Chooses among children by some bits of the first limb. With a zero mask it is a leaf, and
  // `first` is its first candidate.
  struct Node {
    uint32_t first = 0;
    uint16_t mask = 0;
    uint8_t shift = 0;
  };
  struct Candidate {
    uint64_t mask = 0;  // Of the first limb. The candidate that ends each leaf has no row.
    uint64_t value = 0;
    RowId row = kNoRow;
    uint32_t first_step = 0;
    uint32_t first_guard = 0;
    uint16_t form = 0;
    uint16_t guards = 0;
    uint8_t steps = 0;
    uint8_t size = 0;
    bool plain = false;  // The mask, the guards and the steps say everything.
  };
  // One operand without a branch: a lookup has no factor, and a scaled number only one entry.
  struct Step {
    const Value* entries = nullptr;
    uint64_t low_mask = 0;
    uint64_t high_mask = 0;
    uint64_t sign = 0;
    uint64_t factor = 0;
    uint16_t entry_mask = 0;
    uint8_t limb = 0;
    uint8_t low_rotation = 0;
    uint8_t high_rotation = 0;
  };

  // A guard's set as a flag for each value, which is quicker than searching its ranges.
  struct QuickGuard {
    const BitField* bits;
    size_t first_flag;
  };

  using Candidates = std::span<const Candidate* const>;

  bool decode_by_scheme(const Encoding& encoding, Instruction& instruction) const;
  bool compile_guards(const Layout& layout);
  bool compile_steps(const Layout& layout);
  void make_leaf(uint32_t node, Candidates candidates);
  void build(uint32_t node, Candidates candidates, uint64_t decided);
  unsigned run_steps(const Candidate& candidate, const Word& word, Operands& operands) const;
  unsigned read_in_full(const Candidate& candidate, const Word& word, Operands& operands) const;

  const Table* table_;
  std::vector<Node> nodes_;
  std::vector<Candidate> candidates_;
  std::vector<Step> steps_;
  std::vector<QuickGuard> guards_;
  std::vector<bool> guard_flags_;
  std::map<std::pair<uint32_t, unsigned>, size_t> first_flags_;  // By set and width.
};

}  // namespace encfuzz
