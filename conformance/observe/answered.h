// Which sorts of question an oracle answers at all. One that falls silent shows no difference.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "conformance/observe/observations.h"

namespace encfuzz {

enum class Answer : uint8_t { decode, text, effects, encode, assemble, detail };

inline constexpr std::array<std::string_view, 6> kAnswerNames = {"decode", "text",     "effects",
                                                                 "encode", "assemble", "detail"};

// A bit for each that the oracle gave about the case.
inline uint8_t answers_to(const Observations& seen, size_t oracle, size_t index) {
  const Answers& answers = seen.answers[oracle];
  const Item& item = answers.decoded[index];
  const auto replied = [&](const std::vector<RoundTrip>& trips) {
    return !trips.empty() && (trips[index].is_valid() || trips[index].is_refusal());
  };
  const std::array given = {is_answered(item),
                            is_decoded(item) && has_text(item),
                            is_decoded(item) && (item.effects & ENCFUZZ_KNOWS_REGISTERS) != 0,
                            replied(answers.encoded),
                            replied(answers.assembled),
                            !seen.facts(oracle, index).empty()};
  uint8_t bits = 0;
  for (size_t i = 0; i < given.size(); ++i) bits |= given[i] ? 1U << i : 0;
  return bits;
}

}  // namespace encfuzz
