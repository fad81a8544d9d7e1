#include "oracle/lift/region.h"

#include <algorithm>
#include <array>
#include <bit>

#include "oracle/lift/flips.h"

namespace encfuzz {
namespace {

// Follows every probe. Each literal mode makes a different number of it.
constexpr uint64_t kTrailingLiteral = 0xc6b2d48f'9a3c5e71;
constexpr unsigned kExploringRounds = 3;
constexpr size_t kScatteredWords = 24;
constexpr size_t kRandomContexts = 10;
constexpr unsigned kMaxAdoptedDistance = 3;

bool has_trailing_word(const Value& value) {
  const auto halves = std::bit_cast<std::array<uint32_t, 2>>(value.number);
  const auto words = std::bit_cast<std::array<uint32_t, 2>>(kTrailingLiteral);
  return std::ranges::find_first_of(halves, words) != halves.end() ||
         value.number == (words[0] & 0xffff);
}

Layout literal_layout(unsigned size, bool inside) {
  Layout layout;
  layout.size = size;
  layout.literal_inside = inside;
  return layout;
}

}  // namespace

int64_t Sensitivity::usual_weight(uint8_t bit) const {
  const auto seen = weights.find(bit);
  if (seen == weights.end()) return 0;
  // Later flips are around special cases, and would outvote the rule.
  const auto early =
      std::span(seen->second).first(std::min<size_t>(seen->second.size(), kExploringRounds + 1));
  return std::ranges::max(early, {},
                          [&](int64_t weight) { return std::ranges::count(early, weight); });
}

Region::Region(Prober& prober, const Table& description, const Observation& exemplar)
    : prober_(prober),
      opcode_(exemplar.opcode),
      size_(exemplar.length),
      fields_(exemplar.operands.size()),
      random_(stable_hash(description.rows[exemplar.opcode].name), exemplar.word.limbs[0]) {
  const Row& row = description.rows[opcode_];
  if (row.signature != kNone) {
    const std::vector<OperandInfo>& declared = description.signatures[row.signature].operands;
    for (const OperandInfo& info : declared)
      takes_register_.push_back(info.register_class != kNone);
    has_list_ = row.has(Flag::variadic) && !declared.empty() && fields_ >= declared.size() &&
                std::ranges::all_of(std::span(exemplar.operands).subspan(declared.size() - 1),
                                    &Value::is_reg);
    if (has_list_) fields_ = declared.size();
  }
  takes_register_.resize(fields_);
  sensitivities_.resize(fields_);

  if (size_ > kLiteralSize) {
    const Word marked = literal_layout(size_, true).with_literal(exemplar.word, kTrailingLiteral);
    const Point point = probe({&marked, 1})[0];
    ends_in_number_ = point.inside() && holds_literal_word(marked, point.values);
  }
  const Point start = probe({&exemplar.word, 1})[0];
  if (!start.inside()) return;
  points_.push_back(start);
  flip_pairs(start, flip_each_bit(start));
  for (unsigned round = 0; round < kExploringRounds; ++round) {
    scatter();
    flip_each_bit(Point(points_.back()));
  }
}

bool Region::adopt(const Word& exemplar, bool special) {
  const Word strange = (exemplar ^ points_[0].word) & ~free_ & Word::of_size(size_);
  if (strange.count() > kMaxAdoptedDistance) return false;
  const Point point = probe({&exemplar, 1})[0];
  if (!point.inside()) return point.place == Point::Place::unclear;
  free_ |= strange;
  fragile_ |= strange;
  points_.push_back(point);
  if (special) specials_.push_back(point.word);
  if (special || strange.any()) flip_each_bit(point);
  return true;
}

bool Region::mark_literals(uint64_t literal, unsigned size, std::vector<Value>& values) const {
  bool marked = false;
  for (size_t i = 0; i < values.size(); ++i) {
    for (unsigned mode = 0; mode < kLiteralModes && takes_register_[i]; ++mode) {
      if (literal_size(static_cast<LiteralMode>(mode)) != size ||
          values[i] != Value::imm(literal_value(static_cast<LiteralMode>(mode), literal)))
        continue;
      values[i] = {mode, Value::Kind::literal};
      marked = true;
    }
  }
  return marked;
}

// Whether an operand that is always a number is the instruction's last word.
bool Region::holds_literal_word(const Word& word, const std::vector<Value>& values) const {
  if (size_ <= kLiteralSize) return false;
  const uint32_t last = literal_layout(size_, true).literal(word);
  for (size_t i = 0; i < values.size(); ++i)
    if (!takes_register_[i] && last > 0xffff && values[i] == Value::imm(last)) return true;
  return false;
}

Value Region::intern_list(const Item& item) {
  std::vector<RegisterId> list;
  for (size_t i = fields_ - 1; i < item.operand_count; ++i) list.push_back(item.operands[i].value);
  const auto [entry, fresh] = list_ids_.try_emplace(list, lists_.size());
  if (fresh) lists_.push_back(std::move(list));
  return {entry->second, Value::Kind::list};
}

Point Region::locate(const Word& word, const Item& item) {
  using enum Point::Place;
  if (item.status == ENCFUZZ_CRASHED) return {word, crashed, {}};
  if (item.status == ENCFUZZ_SOFT_FAIL && item.opcode == opcode_) return {word, soft, {}};
  if (!is_valid(item)) return {word, refused, {}};
  if (item.opcode != opcode_ || item.operand_count < fields_ ||
      (item.operand_count > fields_ && !has_list_))
    return {word, taken, {}};

  Point point{word, inside, {}};
  point.values.reserve(fields_);
  for (size_t i = 0; i < fields_; ++i) {
    const Value value = operand_of(item, i);
    point.values.push_back(value.is_reg() ? value : Value::imm(value.number));
  }
  if (has_list_) point.values.back() = intern_list(item);
  if (item.length != size_) {
    // Beside a wide literal, a short one is whatever the oracle makes of the same bytes.
    const bool is_shared = std::ranges::count_if(point.values, has_trailing_word) > 1;
    if (!mark_literals(kTrailingLiteral, item.length - size_, point.values))
      return {word, taken, {}};
    if (is_shared && item.length > size_ + kLiteralSize) return {word, unclear, {}};
  } else if (literal_inside_ || ends_in_number_ || holds_literal_word(word, point.values)) {
    const uint32_t literal = literal_layout(size_, true).literal(word);
    if (mark_literals(literal, kLiteralSize, point.values)) {
      // A plain number may equal an inline constant, and a positive one hides its extension.
      if (std::popcount(literal) < 8 || std::popcount(literal) > 24 || literal >> 31 == 0)
        return {word, unclear, {}};
      literal_inside_ = true;
    }
  }
  return point;
}

std::vector<Point> Region::probe(std::span<const Word> words) {
  const Layout trailing = literal_layout(size_, false);
  std::vector<Word> padded;
  padded.reserve(words.size());
  for (const Word& word : words)
    padded.push_back(trailing.with_literal(word & Word::of_size(size_), kTrailingLiteral,
                                           sizeof kTrailingLiteral));
  std::vector<Point> points;
  points.reserve(words.size());
  prober_.each(padded,
               [&](const Word& word, const Item& item) { points.push_back(locate(word, item)); });
  return points;
}

void Region::mark_irregular(size_t operand, const Word& bits) {
  sensitivities_[operand].bits |= bits;
  sensitivities_[operand].irregular |= bits;
}

void Region::learn(const Point& from, const Point& to) {
  const Word flipped = from.word ^ to.word;
  free_ |= flipped;
  const std::vector<uint8_t> bits = flipped.positions();
  for (size_t i = 0; i < fields_; ++i) {
    const Value& a = from.values[i];
    const Value& b = to.values[i];
    if (bits.size() > 1) {
      if (a != b) mark_irregular(i, flipped);
      continue;
    }
    Sensitivity& sensitivity = sensitivities_[i];
    if (a == b) {
      sensitivity.idle |= flipped;
      sensitivity.irregular |= flipped & sensitivity.bits;
      continue;
    }
    sensitivity.bits |= flipped;
    const int64_t weight =
        to.word.bit(bits[0]) ? wrapping_sub(b.number, a.number) : wrapping_sub(a.number, b.number);
    std::vector<int64_t>& weights = sensitivity.weights[bits[0]];
    weights.push_back(weight);
    if (weights[0] != weight || sensitivity.idle.bit(bits[0]) || a.kind != Value::Kind::imm ||
        b.kind != Value::Kind::imm)
      sensitivity.irregular |= flipped;
  }
}

Word Region::flip_each_bit(const Point& base) {
  Word leaving;
  for (const Point& point : probe(single_flips(base.word, Word::of_size(size_)))) {
    const Word bit = point.word ^ base.word;
    if (point.inside()) learn(base, point);
    if (point.place == Point::Place::soft) soft_ |= bit;
    if (!point.inside()) fragile_ |= bit;
    if (point.place == Point::Place::taken || point.place == Point::Place::refused) leaving |= bit;
  }
  return leaving;
}

// Some fields can only change two bits at a time, as when their count of ones picks the opcode.
void Region::flip_pairs(const Point& base, const Word& bits) {
  for (Point& point : probe(double_flips(base.word, bits))) {
    if (!point.inside()) continue;
    learn(base, point);
    points_.push_back(std::move(point));
  }
}

void Region::scatter() {
  const std::vector<uint8_t> delicate = (free_ & fragile_).positions();
  std::vector<Word> words;
  for (size_t i = 0; i < kScatteredWords; ++i) {
    // The boldest come last, since the last point is the next base.
    Word noise = random_.word() & free_;
    if (i < kScatteredWords / 4) noise &= random_.word() & random_.word();
    if (i < kScatteredWords * 3 / 4) noise &= ~fragile_;
    if (i % 2 == 0 && !delicate.empty()) noise = noise.flipped(random_.pick(delicate));
    words.push_back(random_.pick(points_).word ^ noise);
  }
  for (Point& point : probe(words))
    if (point.inside()) points_.push_back(std::move(point));
}

std::vector<Word> Region::contexts() {
  std::vector<Word> words = specials_;
  // Only beside this number is a source that shares it sure to be told from a constant.
  if (ends_in_number_)
    words.push_back(literal_layout(size_, true).with_literal(points_[0].word, kTrailingLiteral));
  // Neighbouring points are much alike, so take them evenly apart.
  const size_t first = random_.below(points_.size());
  const size_t count = std::min(kRandomContexts, points_.size());
  for (size_t i = 0; i < count; ++i)
    words.push_back(points_[(first + (i * points_.size() / count)) % points_.size()].word);
  return words;
}

}  // namespace encfuzz
