#include "conformance/run/vectors/instructions.h"

#include <algorithm>
#include <set>

namespace encfuzz {
namespace {

unsigned length_of(const Encoding& bytes, const Observer& observer) {
  const Observations& seen = observer.observations();
  if (const Instruction ours = seen.target.decoder.decode(bytes); ours.valid()) return ours.length;
  for (size_t oracle = 0; oracle < seen.oracles.size(); ++oracle)
    if (const Item& item = observer.inquiry(oracle).decode_one(bytes, 0); is_decoded(item))
      return item.length;
  return 0;
}

}  // namespace

std::vector<Excerpt> instructions_of(const VectorFile& file, const Observer& observer) {
  const Target& target = observer.observations().target;
  std::vector<Excerpt> excerpts;
  std::set<Encoding> seen;
  for (const Vector& vector : file.vectors) {
    std::vector<Encoding> pieces;
    for (std::span<const uint8_t> rest = vector.bytes; !rest.empty();) {
      const Encoding ahead =
          Encoding::of(rest.first(std::min<size_t>(rest.size(), target.max_length)));
      const unsigned length = length_of(ahead, observer);
      if (length == 0 && vector.section) {
        rest = rest.subspan(std::min<size_t>(target.table.units.size, rest.size()));
        continue;
      }
      pieces.push_back(length > 0 ? Encoding::of(ahead.word, length) : ahead);
      rest = rest.subspan(std::min<size_t>(pieces.back().size, rest.size()));
    }
    const bool has_texts = vector.texts.size() == pieces.size();
    for (size_t i = 0; i < pieces.size(); ++i)
      if (seen.insert(pieces[i]).second)
        excerpts.push_back(
            {pieces[i], has_texts ? vector.texts[i] : "", vector.line, vector.claimed});
  }
  return excerpts;
}

}  // namespace encfuzz
