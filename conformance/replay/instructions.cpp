#include "conformance/replay/instructions.h"

#include <algorithm>
#include <set>

#include "conformance/batch.h"

namespace encfuzz {
namespace {

unsigned length_of(const Encoding& bytes, const Target& target, const Panel& panel) {
  if (const Instruction ours = target.decoder.decode(bytes); ours.valid()) return ours.length;
  for (const auto& oracle : panel.oracles[0]) {
    const std::span<Item> items = oracle->lane(kProbeLane).first(1);
    ask_decode(items[0], bytes, 0);
    oracle->run(ENCFUZZ_DECODE, items);
    if (is_decoded(items[0])) return items[0].length;
  }
  return 0;
}

}  // namespace

std::vector<Excerpt> instructions_of(const VectorFile& file, const Target& target,
                                     const Panel& panel) {
  std::vector<Excerpt> excerpts;
  std::set<Encoding> seen;
  for (const Vector& vector : file.vectors) {
    std::vector<Encoding> pieces;
    for (std::span<const uint8_t> rest = vector.bytes; !rest.empty();) {
      const Encoding ahead =
          Encoding::of(rest.first(std::min<size_t>(rest.size(), target.max_length)));
      const unsigned length = length_of(ahead, target, panel);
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
