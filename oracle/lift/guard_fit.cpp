#include "oracle/lift/guard_fit.h"

#include <algorithm>
#include <optional>
#include <set>

#include "oracle/lift/flips.h"

namespace encfuzz {
namespace {

constexpr size_t kGuardSamples = 64;
constexpr unsigned kMaxGuardRounds = 48;
constexpr unsigned kMaxFailures = 4;
constexpr unsigned kComfortableBits = 10;  // Guards grow to whole fields, and merge, up to this.
constexpr unsigned kMaxEnumeratedGuardBits = 13;
constexpr unsigned kMaxGuardBits = 32;

class GuardLearner {
 public:
  GuardLearner(Region& region, OperandFit& operands) : region_(region), operands_(operands) {}

  GuardFit run(std::span<const Word> strays) {
    unsigned failures = 0;
    for (unsigned round = 0; round < kMaxGuardRounds && failures < kMaxFailures; ++round) {
      operands_.settle();
      refresh();
      std::vector<Word> words = sample();
      for (const Word& word : strays)
        if (!((word ^ region_.points()[0].word) & ~region_.free_bits() & body()).any() &&
            accepts(word))
          words.insert(words.begin(), word);

      bool stray = false;
      for (const Point& point : region_.probe(words)) {
        if (point.inside()) operands_.note(point);
        if (!is_stray(point) || failures >= kMaxFailures) continue;
        stray = true;
        if (exclude(point.word)) continue;
        result_.loose |= point.place == Point::Place::taken;
        ++failures;
      }
      if (!stray && !readmit()) break;
    }
    operands_.settle();
    // Guards against other rows were only true of the contexts tried, and ordering does their job.
    if (result_.loose)
      std::erase_if(result_.guards,
                    [&](const Constraint& guard) { return !binding_.contains(guard.bits.mask()); });
    return std::move(result_);
  }

 private:
  Word body() const { return Word::of_size(region_.size()); }

  void refresh() {
    groups_ = operands_.groups();
    Word rest = region_.free_bits();
    for (const BitField& group : groups_) rest &= ~group.mask();
    for (const uint8_t bit : rest.positions()) groups_.emplace_back(std::vector{bit});
    constraints_ = result_.guards;
    for (Constraint& constraint : operands_.constraints())
      constraints_.push_back(std::move(constraint));
  }

  bool accepts(const Word& word) const {
    return std::ranges::all_of(constraints_, [&](const Constraint& c) { return c.holds(word); });
  }

  // Outside the region, but not yet known to be.
  bool is_stray(const Point& point) const {
    return !point.inside() && point.place != Point::Place::unclear &&
           (!result_.loose || point.place != Point::Place::taken) && accepts(point.word);
  }

  // Conditions tend to be about equal or extreme values, so half the samples favour those.
  std::vector<Word> sample() {
    Random& random = region_.random();
    std::vector<Word> words;
    for (size_t i = 0; i < kGuardSamples && !groups_.empty(); ++i) {
      Word word = region_.points()[0].word.with(region_.free_bits(), random.word());
      for (const BitField& group : groups_) {
        const uint64_t choice = i % 2 == 0 && group.width() > 1 ? random.below(6) : 5;
        if (choice < 2) word = group.put(word, choice == 0 ? 0 : ~uint64_t{0});
        if (choice == 2) word = group.put(word, random.pick(groups_).get(word));
      }
      if (repair(constraints_, {}, random, word)) words.push_back(word);
    }
    return words;
  }

  // Walks from a word inside toward a stray one, a field at a time and leaving `kept` alone. Gives
  // the last word inside and the first stray one.
  std::pair<Word, Point> find_edge(const Word& inside, const Word& stray, const Word& kept) {
    std::vector<Word> path = {inside};
    for (const BitField& group : groups_)
      if (const Word next = path.back().with(group.mask() & ~kept, stray); next != path.back())
        path.push_back(next);
    Word last = inside;
    const std::vector<Point> points = region_.probe(path);
    for (const Point& point : points) {
      if (point.inside()) last = point.word;
      if (is_stray(point)) return {last, point};
    }
    return {last, points.back()};
  }

  // The bits of a stray word of which a single flip brings it inside.
  Word mending_bits(const Word& stray, const Word& candidates) {
    Word bits;
    for (const Point& point : region_.probe(single_flips(stray, candidates)))
      if (point.inside()) bits |= point.word ^ stray;
    return bits;
  }

  Word widen(Word bits) const {
    const auto join = [&](const Word& other) {
      if ((other & bits).any() && (other | bits).count() <= kComfortableBits) bits |= other;
    };
    for (const Constraint& guard : result_.guards) join(guard.bits.mask());
    for (const BitField& group : groups_)
      if (group.width() <= 6) join(group.mask());
    return bits;
  }

  // A context in which the stray word's `bits` are harmless.
  std::optional<Word> excuse(const Word& stray, const Word& bits) {
    std::vector<Word> words = region_.contexts();
    for (Word& word : words) word = word.with(bits, stray);
    for (const Point& point : region_.probe(words))
      if (point.inside()) return point.word;
    return std::nullopt;
  }

  // A guard too wide to enumerate excludes one value only, so prefer a single field that suffices.
  Word narrow(const Word& stray, const Word& bits) {
    for (const BitField& group : groups_)
      if (bits.count() > kMaxEnumeratedGuardBits && (group.mask() & bits).any() &&
          !excuse(stray, group.mask()))
        return group.mask();
    return bits;
  }

  // Finds the bits that make the word fail, and guards them.
  bool exclude(const Word& word) {
    const Point& nearest = *std::ranges::min_element(
        region_.points(), {}, [&](const Point& point) { return (point.word ^ word).count(); });
    const auto [inside, stray] = find_edge(nearest.word, word, {});
    const unsigned limit = stray.place == Point::Place::taken ? kComfortableBits : kMaxGuardBits;
    // Each crash costs a new worker, so do not flip every bit around one.
    const Word step = inside ^ stray.word;
    Word bits =
        mending_bits(stray.word, stray.place == Point::Place::crashed ? step : region_.free_bits());
    for (bits = widen(bits.any() ? bits : step); bits.count() <= limit;) {
      const std::optional<Word> excused = excuse(stray.word, bits);
      if (!excused) {
        bits = narrow(stray.word, bits);
        if (stray.place != Point::Place::taken) binding_.insert(bits);
        add_guard(BitField(bits.positions()), stray.word);
        return !accepts(stray.word);
      }
      const auto [last, next] = find_edge(*excused, stray.word, bits);
      const Word more = mending_bits(next.word, last ^ next.word);
      if (last == next.word) break;
      bits = widen(bits | (more.any() ? more : last ^ next.word));
    }
    return false;
  }

  void add_guard(const BitField& bits, const Word& stray) {
    ValueSet values;
    if (bits.width() > kMaxEnumeratedGuardBits) {
      const uint64_t raw = bits.get(stray);
      if (raw > 0) values.append(0, raw - 1);
      if (raw < low_bits(bits.width())) values.append(raw + 1, low_bits(bits.width()));
    } else {
      std::vector<bool> seen(size_t{1} << bits.width());
      for (const Point& point : region_.points()) seen[bits.get(point.word)] = true;
      region_.cover(
          bits, [&](uint64_t raw) { return seen[raw]; },
          [&](const Point& point) {
            seen[bits.get(point.word)] = true;
            operands_.note(point);
          });
      for (uint64_t raw = 0; raw < seen.size(); ++raw)
        if (seen[raw]) values.append(raw, raw);
      std::erase_if(result_.guards, [&](const Constraint& guard) {
        return !(guard.bits.mask() & ~bits.mask()).any();
      });
    }
    result_.guards.push_back({bits, std::move(values)});
    refresh();
  }

  // A guard's value may have failed only because every context broke a constraint that shares some
  // of its bits, and was not yet known. So try each excluded value where all the others hold.
  bool readmit() {
    bool changed = false;
    for (size_t i = 0; i < result_.guards.size(); ++i) {
      Constraint& guard = result_.guards[i];
      std::vector<Constraint> others = constraints_;
      others.erase(others.begin() + i);
      const auto straddles = [mask = guard.bits.mask()](const Constraint& other) {
        return (other.bits.mask() & mask).any() && (other.bits.mask() & ~mask).any();
      };
      if (guard.bits.width() > kMaxEnumeratedGuardBits || std::ranges::none_of(others, straddles))
        continue;
      std::set<uint64_t> admitted;
      for (const Point& point : region_.probe(words_excluded_by(guard, others))) {
        if (!point.inside()) continue;
        admitted.insert(guard.bits.get(point.word));
        operands_.note(point);
      }
      if (admitted.empty()) continue;
      ValueSet values;
      for (uint64_t raw = 0; raw <= low_bits(guard.bits.width()); ++raw)
        if (guard.values.contains(raw) || admitted.contains(raw)) values.append(raw, raw);
      constraints_[i].values = guard.values = std::move(values);
      changed = true;
    }
    return changed;
  }

  std::vector<Word> words_excluded_by(const Constraint& guard,
                                      std::span<const Constraint> others) const {
    std::vector<Word> words;
    for (uint64_t raw = 0; raw <= low_bits(guard.bits.width()); ++raw) {
      Random random(raw);
      if (Word word = guard.bits.put(region_.points()[0].word, raw);
          !guard.values.contains(raw) && repair(others, guard.bits.mask(), random, word))
        words.push_back(word);
    }
    return words;
  }

  Region& region_;
  OperandFit& operands_;
  std::vector<BitField> groups_;  // Each operand's bits, and each other free bit alone.
  std::vector<Constraint> constraints_;
  std::set<Word> binding_;  // The bits of the guards that exclude invalid words.
  GuardFit result_;
};

}  // namespace

GuardFit fit_guards(Region& region, OperandFit& operands, std::span<const Word> strays) {
  return GuardLearner(region, operands).run(strays);
}

}  // namespace encfuzz
