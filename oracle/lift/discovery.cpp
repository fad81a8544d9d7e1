#include "oracle/lift/discovery.h"

#include <set>
#include <tuple>
#include <utility>

#include "oracle/lift/flips.h"
#include "oracle/parallel.h"
#include "tables/operand_sets.h"
#include "tables/random.h"

namespace encfuzz {
namespace {

constexpr size_t kOpcodesPerBatch = 256;  // Each batch has its own random bytes.
constexpr size_t kDiscoveryBatches = 128;
constexpr size_t kDiscoveryBatchSize = 4096;
constexpr unsigned kOperandGuesses = 3;

class Search {
 public:
  Search(std::span<Prober> probers, const Table& description, const Wanted& wanted)
      : probers_(probers), description_(description), wanted_(wanted) {}

  Discovery run() {
    advance(1, [&](Prober& prober, size_t, Finds& finds) {
      prober.each(wanted_.starts,
                  [&](const Word& word, const Item& item) { keep(word, item, finds); });
    });
    advance(kDiscoveryBatches, [&](Prober& prober, size_t batch, Finds& finds) {
      Random random(batch);
      std::vector<Word> words(kDiscoveryBatchSize);
      // Sparse and dense words reach the instructions whose operand bits must be all 0 or all 1.
      for (size_t i = 0; i < words.size(); ++i) {
        const Word word = random.word();
        words[i] = i % 4 < 2 ? word : word & random.word();
        if (i % 4 == 3) words[i] = ~words[i];
      }
      prober.each(words, [&](const Word& word, const Item& item) { keep(word, item, finds); });
    });
    walk();
    for (unsigned guess = 0; guess < kOperandGuesses; ++guess) {
      ask_encoder(guess);
      walk();
    }
    for (const auto& [opcode, length, clean] : seen_) {
      if (result_.exemplars.contains(opcode)) {
        result_.obstacles.erase(opcode);
      } else {
        result_.obstacles[opcode] = "it decodes only with a soft failure or an invalid operand";
      }
    }
    return std::move(result_);
  }

 private:
  using Key = std::tuple<uint32_t, uint8_t, bool>;  // Opcode, length, and whether it is clean.
  using Finds = std::map<Key, Observation>;

  void keep(const Word& word, const Item& item, Finds& finds) const {
    if (!is_decoded(item) || !wanted_.opcodes[item.opcode]) return;
    const Key key{item.opcode, item.length, is_valid(item)};
    if (!seen_.contains(key) && !seen_.contains({item.opcode, item.length, true}) &&
        !finds.contains(key))
      finds.emplace(key, observe(word, item));
  }

  // Runs the tasks side by side, and takes in their finds in order.
  template <typename Task>
  void advance(size_t count, const Task& task) {
    std::vector<Finds> finds(count);
    parallel_for(probers_.size(), count,
                 [&](size_t job, size_t index) { task(probers_[job], index, finds[index]); });
    for (Finds& each : finds) {
      for (auto& [key, observation] : each) {
        if (!seen_.insert(key).second) continue;
        if (observation.clean()) result_.exemplars[observation.opcode].push_back(observation);
        frontier_.push_back(std::move(observation));
      }
    }
  }

  // Flips each bit, and then each pair of the bits that decide the opcode.
  void walk() {
    while (!frontier_.empty()) {
      const std::vector<Observation> starts = std::exchange(frontier_, {});
      advance(starts.size(), [&](Prober& prober, size_t index, Finds& finds) {
        const Observation& start = starts[index];
        const std::vector<Word> words = single_flips(start.word, Word::of_size(start.length));
        Word deciding;
        prober.each(words, [&](const Word& word, const Item& item) {
          keep(word, item, finds);
          // Pairs with a bit that crashes the oracle mostly crash it too, which is slow.
          if (item.status != ENCFUZZ_CRASHED && (!is_decoded(item) || item.opcode != start.opcode))
            deciding |= word ^ start.word;
        });
        prober.each(double_flips(start.word, deciding),
                    [&](const Word& word, const Item& item) { keep(word, item, finds); });
      });
    }
  }

  std::string obstacle(const Item& decoded) const {
    if (is_decoded(decoded))
      return "its encoding decodes as " + description_.rows[decoded.opcode].name;
    return decoded.status == ENCFUZZ_CRASHED ? "its encoding crashes the decoder or the printer"
                                             : "the decoder refuses its encoding on this target";
  }

  void ask_encoder(unsigned guess) {
    std::vector<uint32_t> missing;
    for (uint32_t opcode = 0; opcode < description_.rows.size(); ++opcode)
      if (const Row& row = description_.rows[opcode];
          wanted_.opcodes[opcode] && !row.has(Flag::pseudo) && row.signature != kNone &&
          !result_.exemplars.contains(opcode) && !unencodable_.contains(opcode))
        missing.push_back(opcode);
    std::vector<std::string> obstacles(missing.size());
    const size_t batches = (missing.size() + kOpcodesPerBatch - 1) / kOpcodesPerBatch;
    advance(batches, [&](Prober& prober, size_t batch, Finds& finds) {
      const size_t first = batch * kOpcodesPerBatch;
      const auto items =
          prober.oracle().lane(1).first(std::min(kOpcodesPerBatch, missing.size() - first));
      for (size_t i = 0; i < items.size(); ++i)
        ask_about(items[i], missing[first + i],
                  declared_operands(description_, description_.rows[missing[first + i]], guess));
      prober.oracle().run(ENCFUZZ_ENCODE, items);
      Random random(batch);
      std::vector<Word> words;
      for (const Item& item : items)
        words.push_back(random.word().with(Word::of_size(item.size), bytes_of(item).word));
      size_t i = 0;
      prober.each(words, [&](const Word& word, const Item& item) {
        keep(word, item, finds);
        if (is_valid(items[i])) obstacles[first + i] = obstacle(item);
        ++i;
      });
    });
    for (size_t i = 0; i < missing.size(); ++i) {
      // One crash may be down to the operands, but each costs a new worker.
      if (obstacles[i].empty() && guess > 0) unencodable_.insert(missing[i]);
      if (guess == 0 || !obstacles[i].empty())
        result_.obstacles[missing[i]] =
            obstacles[i].empty() ? "no decode gives it, and the encoder has no bytes for it"
                                 : obstacles[i];
    }
  }

  std::span<Prober> probers_;
  const Table& description_;
  const Wanted& wanted_;
  std::set<Key> seen_;
  std::set<uint32_t> unencodable_;
  std::vector<Observation> frontier_;
  Discovery result_;
};

}  // namespace

Discovery discover(std::span<Prober> probers, const Table& description, const Wanted& wanted) {
  return Search(probers, description, wanted).run();
}

}  // namespace encfuzz
