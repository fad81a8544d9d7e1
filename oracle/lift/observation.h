// What the oracle under study makes of a word.
#pragma once

#include <span>
#include <vector>

#include "oracle/oracle.h"

namespace encfuzz {

struct Observation {
  Word word;
  uint8_t status = ENCFUZZ_REFUSED;
  uint8_t length = 0;
  uint32_t opcode = kNone;
  std::vector<Value> operands;

  bool clean() const { return status == ENCFUZZ_VALID; }
};

// Decodes with text, since only the text shows that an oracle holds an operand to be invalid.
class Prober {
 public:
  // With a description, a decode that no row could hold counts as refused.
  Prober(Oracle& oracle, unsigned max_length, const Table* description = nullptr)
      : oracle_(&oracle), max_length_(max_length), description_(description) {}

  // Calls `see(word, item)` for each word in order. The item lasts only for that call.
  template <typename See>
  void each(std::span<const Word> words, const See& see) {
    for (size_t first = 0; first < words.size(); first += Oracle::kLaneSize) {
      const auto items = oracle_->lane(0).first(std::min(Oracle::kLaneSize, words.size() - first));
      for (size_t i = 0; i < items.size(); ++i)
        ask_decode(items[i], Encoding::of(words[first + i], max_length_), ENCFUZZ_WANT_TEXT);
      oracle_->run(ENCFUZZ_DECODE, items);
      for (size_t i = 0; i < items.size(); ++i) {
        if (is_decoded(items[i]) && !fits_a_row(words[first + i], items[i]))
          items[i].status = ENCFUZZ_REFUSED;
        see(words[first + i], items[i]);
      }
    }
  }

  Oracle& oracle() { return *oracle_; }

 private:
  bool fits_a_row(const Word& word, const Item& item) const;

  Oracle* oracle_;
  unsigned max_length_;
  const Table* description_;
};

// The part of an oracle's opcodes that a lift is about.
struct Wanted {
  std::vector<bool> opcodes;
  std::vector<Word> starts = {};  // Where some of them may be found.
};

inline constexpr std::string_view kPacketOpcode = "BUNDLE";

inline Observation observe(const Word& word, const Item& item) {
  if (!is_decoded(item)) return {word, item.status, 0, kNone, {}};
  const Operands operands = operands_of(item);
  return {word, item.status, item.length, item.opcode, {operands.begin(), operands.end()}};
}

}  // namespace encfuzz
