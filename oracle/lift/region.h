// The encodings around an exemplar that keep its opcode, size and number of operands: what one form
// is to describe.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "oracle/lift/observation.h"
#include "tables/random.h"

namespace encfuzz {

struct Point {
  enum class Place : uint8_t {
    inside,
    taken,  // By another opcode, or another form of this one.
    soft,   // The same opcode, with a soft failure.
    refused,
    crashed,
    unclear,  // A number that may or may not come from the literal word.
  };
  Word word;
  Place place = Place::refused;
  // If inside, one for each field: a literal as its mode, and a register list as one value.
  std::vector<Value> values;

  bool inside() const { return place == Place::inside; }
};

// What flipping single bits has shown about one operand.
struct Sensitivity {
  Word bits;
  Word idle;       // Those whose flip has, at least once, changed nothing.
  Word irregular;  // Those that do not always add the same weight.
  std::map<uint8_t, std::vector<int64_t>> weights;  // What each flip added.

  int64_t usual_weight(uint8_t bit) const;
};

class Region {
 public:
  // Explores around `exemplar`.
  Region(Prober& prober, const Table& description, const Observation& exemplar);

  // Takes in a further exemplar if it lies in or next to the region. A `special` one showed that an
  // earlier fit was too narrow, so every value that fails elsewhere is tried beside it as well.
  bool adopt(const Word& exemplar, bool special);

  std::vector<Point> probe(std::span<const Word> words);
  // Flips each bit of `base`, and learns from it. Returns the bits that lead out of the region.
  Word flip_each_bit(const Point& base);
  void mark_irregular(size_t operand, const Word& bits);

  // Tries each value of `bits` that `is_known` denies, beside one context after another, and shows
  // `see` each point that is inside.
  template <typename IsKnown, typename See>
  void cover(const BitField& bits, const IsKnown& is_known, const See& see) {
    std::vector<uint64_t> pending(size_t{1} << bits.width());
    for (uint64_t raw = 0; raw < pending.size(); ++raw) pending[raw] = raw;
    size_t tried = 0;
    size_t fruitless = 0;
    for (const Word& context : contexts()) {
      std::erase_if(pending, is_known);
      std::vector<Word> words;
      words.reserve(pending.size());
      for (const uint64_t raw : pending) words.push_back(bits.put(context, raw));
      pending.clear();
      for (const Point& point : probe(words)) {
        if (point.inside()) see(point);
        if (!point.inside() && point.place != Point::Place::crashed)
          pending.push_back(bits.get(point.word));
      }
      // Many failures that two new contexts do not mend are the values' own fault.
      fruitless = ++tried > specials_.size() && pending.size() == words.size() ? fruitless + 1 : 0;
      if (pending.empty() || (fruitless >= 2 && fruitless * pending.size() > kRetryBudget)) break;
    }
  }

  // Varied words inside the region, the special exemplars first.
  std::vector<Word> contexts();

  unsigned size() const { return size_; }
  bool literal_inside() const { return literal_inside_; }
  const Word& free_bits() const { return free_; }
  const Word& fragile_bits() const { return fragile_; }
  Word should_be_bits() const { return soft_ & ~free_; }
  const std::vector<Point>& points() const { return points_; }
  const std::vector<Sensitivity>& sensitivities() const { return sensitivities_; }
  const std::vector<std::vector<RegisterId>>& lists() const { return lists_; }
  Random& random() { return random_; }

 private:
  static constexpr size_t kRetryBudget = 128;

  Point locate(const Word& word, const Item& item);
  bool mark_literals(uint64_t literal, unsigned size, std::vector<Value>& values) const;
  bool holds_literal_word(const Word& word, const std::vector<Value>& values) const;
  Value intern_list(const Item& item);
  void learn(const Point& from, const Point& to);
  void flip_pairs(const Point& base, const Word& bits);
  void scatter();

  Prober& prober_;
  uint32_t opcode_;
  unsigned size_;
  size_t fields_;
  bool has_list_ = false;
  bool literal_inside_ = false;
  bool ends_in_number_ = false;       // The last word is an operand, which a source may share.
  std::vector<bool> takes_register_;  // By operand, as the descriptor has it.
  Random random_;
  Word free_;
  Word fragile_;  // Bits whose flip has led out of the region.
  Word soft_;
  std::vector<Point> points_;
  std::vector<Word> specials_;
  std::vector<Sensitivity> sensitivities_;
  std::vector<std::vector<RegisterId>> lists_;
  std::map<std::vector<RegisterId>, int64_t> list_ids_;
};

}  // namespace encfuzz
