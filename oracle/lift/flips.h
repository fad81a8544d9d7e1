// The neighbours of a word, which the lifter probes to learn what its bits do.
#pragma once

#include <vector>

#include "tables/word.h"

namespace encfuzz {

// With one of `bits` flipped, from the lowest.
inline std::vector<Word> single_flips(const Word& word, const Word& bits) {
  std::vector<Word> words;
  words.reserve(bits.count());
  for (const uint8_t bit : bits.positions()) words.push_back(word.flipped(bit));
  return words;
}

// With each pair of them flipped.
inline std::vector<Word> double_flips(const Word& word, const Word& bits) {
  const std::vector<uint8_t> positions = bits.positions();
  std::vector<Word> words;
  for (size_t i = 0; i < positions.size(); ++i)
    for (size_t j = 0; j < i; ++j)
      words.push_back(word.flipped(positions[i]).flipped(positions[j]));
  return words;
}

}  // namespace encfuzz
