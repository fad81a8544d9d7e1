// The fuzz target for encodings: bytes, changed a field at a time.
#include "fuzzers/drawing.h"
#include "fuzzers/harness.h"
#include "tables/scheme.h"

namespace encfuzz {
namespace {

void mutate(Harness& harness, Record& record, bool fresh, Random& random) {
  const Target& target = harness.target();
  if (fresh || record.type != Record::Type::bytes) {
    Encoding bytes = draw_encoding(target, random);
    if (random.one_in(16)) bytes = Encoding::of(random.word(), target.max_length);
    if (random.one_in(64)) bytes = Encoding::of(bytes.word, 1 + random.below(bytes.size));
    if (!target.profile.blocks.empty() && random.one_in(16))
      bytes = random.pick(target.profile.blocks).followed_by(bytes);
    record = bytes_record(bytes);
    return;
  }
  Encoding bytes = encoding_of(record);
  if (target.table.scheme != nullptr && random.one_in(4)) {
    bytes.word =
        Encoding::of(target.table.scheme->vary(bytes, random).word, target.max_length).word;
  } else if (const Instruction ours = target.decoder.decode(bytes);
             ours.valid() && !random.one_in(4)) {
    bytes.word = target.generator.mutate(target.table.form_of(ours), bytes, kMaxBytes, random).word;
  } else {
    bytes.word = bytes.word.flipped(random.below(size_t{8} * bytes.size));
  }
  record =
      bytes_record(Encoding::of(bytes.word, std::max<unsigned>(bytes.size, target.max_length)));
}

}  // namespace

const Mutator kMutator = mutate;
const bool kNeedsWorkers = false;

}  // namespace encfuzz
