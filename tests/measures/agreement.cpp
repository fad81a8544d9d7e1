#include "tests/measures/agreement.h"

#include "oracle/lift/observation.h"

namespace encfuzz {

Agreement measure_agreement(const Target& target, Oracles& oracles, Source source, uint64_t count,
                            uint64_t seed) {
  const OracleFacts& oracle = oracles[0];
  Prober prober(*oracles.copies[0][0], target.max_length);
  const auto agrees = [&](const Item& item, const Instruction& ours) {
    return is_valid(item) && oracle.row_of_opcode[item.opcode] == ours.row &&
           same_operands(oracle.table_operands(item), ours.operands);
  };
  Agreement result;
  Random random(seed);
  const size_t rows = target.table.rows.size();
  for (uint64_t first = 0; first < count; first += Oracle::kLaneSize) {
    std::vector<Word> words;
    for (uint64_t i = first; i < std::min(count, first + Oracle::kLaneSize); ++i)
      words.push_back(
          source == Source::random
              ? random.word()
              : target.table.pack(target.generator.sample(i % rows, seed, i / rows), kMaxBytes)
                    .word);
    std::vector<Word> others;
    std::vector<Instruction> expected;
    prober.each(words, [&](const Word& word, const Item& item) {
      const Instruction ours = target.decoder.decode(Encoding::of(word, target.max_length));
      // A packet of several instructions has no row.
      if (is_valid(item) && oracle.row_of(item).name == "BUNDLE" && !ours.valid()) return;
      ++(is_valid(item) ? result.clean : result.others);
      if (!is_valid(item) && ours.valid()) ++result.others_accepted;
      if (!ours.valid() || !agrees(item, ours) || ours.length != item.length) return;
      ++result.decoded;
      const Form& form = target.table.form_of(ours);
      const auto bytes = target.encoder.encode(ours.row, form, ours.operands);
      if (!bytes) return;
      if (target.alike(form, *bytes, Encoding::of(word, ours.length))) {
        ++result.encoded;
      } else {
        others.push_back(bytes->word);
        expected.push_back(ours);
      }
    });
    size_t next = 0;
    prober.each(others, [&](const Word&, const Item& item) {
      if (agrees(item, expected[next++])) ++result.synonyms;
    });
  }
  return result;
}

}  // namespace encfuzz
