// The fuzz target for assembly text: printed instructions with a number changed, which an assembler
// must encode faithfully or refuse.
#include <algorithm>

#include "conformance/observe/tokens.h"
#include "fuzzers/drawing.h"
#include "fuzzers/harness.h"

namespace encfuzz {
namespace {

void mutate(Harness& harness, Record& record, bool fresh, Random& random) {
  std::vector<Token> numbers;
  const auto find_numbers = [&] {
    numbers = tokenise(record.payload);
    std::erase_if(numbers, [](const Token& token) { return token.type != Token::Type::integer; });
  };
  if (!fresh && record.type == Record::Type::text) find_numbers();
  for (unsigned attempt = 0; attempt < 4 && numbers.empty(); ++attempt) {
    record = {Record::Type::text, harness.text_of(draw_encoding(harness.target(), random))};
    find_numbers();
  }
  if (numbers.empty()) return;
  const Token& number = random.pick(numbers);
  record.payload.replace(number.text.data() - record.payload.data(), number.text.size(),
                         std::to_string(nudge(number.integer, random)));
}

}  // namespace

const Mutator kMutator = mutate;

}  // namespace encfuzz
