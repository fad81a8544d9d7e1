#include "oracle/lift/operand_fit.h"

#include <algorithm>
#include <array>
#include <bit>

#include "oracle/lift/flips.h"

namespace encfuzz {
namespace {

constexpr unsigned kAlwaysEnumerated = 10;  // Bits. Such fields often have one special value.
constexpr unsigned kMaxEnumerated = 14;
constexpr unsigned kMaxRounds = 10;

}  // namespace

// A list in which each bit stands for one register.
bool OperandFit::plan_mask(size_t operand) {
  const BitField bits(region_.sensitivities()[operand].bits.positions());
  std::vector<RegisterId> members(bits.width(), kNone);
  for (const Word& context : region_.contexts()) {
    std::vector<Word> words = {context};
    for (const uint8_t bit : bits.positions()) words.push_back(context.flipped(bit));
    const std::vector<Point> points = region_.probe(words);
    for (size_t i = 0; i < members.size(); ++i) {
      if (!points[0].inside() || !points[i + 1].inside()) continue;
      std::vector<RegisterId> with = region_.lists()[points[0].values[operand].number];
      std::vector<RegisterId> without = region_.lists()[points[i + 1].values[operand].number];
      if (!context.bit(bits.positions()[i])) std::swap(with, without);
      if (with.size() != without.size() + 1 ||
          std::cmp_not_equal(with.size(), std::popcount(bits.get(context) | (uint64_t{1} << i))))
        return false;
      members[i] = *std::ranges::mismatch(with, without).in1;
    }
  }
  if (members.empty() || std::ranges::count(members, kNone) > 0) return false;
  fits_[operand].summed = bits;
  fits_[operand].type.members = std::move(members);
  return true;
}

void OperandFit::plan(size_t operand) {
  const Sensitivity& sensitivity = region_.sensitivities()[operand];
  Word looked_up = sensitivity.bits;
  std::vector<uint8_t> summed;
  Type sum;
  const Value::Kind kind = region_.points()[0].values[operand].kind;
  // With too many irregular bits, settle for the sum that is usually right.
  const bool approximate = sensitivity.irregular.count() > kMaxEnumerated;
  if (sensitivity.bits.count() > kAlwaysEnumerated && kind == Value::Kind::imm) {
    const Word irregular = approximate ? Word{} : sensitivity.irregular;
    summed = (sensitivity.bits & ~irregular).positions();
    std::ranges::stable_sort(summed, {}, [&](uint8_t bit) {
      return std::countr_zero(static_cast<uint64_t>(sensitivity.usual_weight(bit)));
    });
    for (const uint8_t bit : summed) sum.weights.push_back(sensitivity.usual_weight(bit));
    // A field has at most 64 bits.
    if (sum.has_independent_weights() && summed.size() + irregular.count() <= 64)
      looked_up &= irregular;
  }

  // A lookup that is too wide keeps the bits that always matter, and is wrong in rare cases only.
  const bool too_wide = looked_up.count() > kMaxEnumerated;
  if (too_wide && kind != Value::Kind::list) looked_up &= ~sensitivity.idle;

  Fit& fit = fits_[operand];
  const Fit earlier = std::exchange(fit, {});
  if (kind == Value::Kind::list && plan_mask(operand)) {
    looked_up = {};
  } else if (looked_up.count() > kMaxEnumerated) {
    fit = earlier;
    fit.hopeless = true;
    if (!fit.seen_at.empty()) return;
    looked_up = {};
  } else if (too_wide) {
    fit.hopeless = true;
  } else if (looked_up != sensitivity.bits) {
    fit.summed = BitField(summed);
    fit.type = sum;
    fit.hopeless = approximate;
  }
  fit.lookup = BitField(looked_up.positions());
  fit.type.entries.assign(size_t{1} << fit.lookup.width(), Value::excluded());
  fit.seen_at.resize(fit.type.entries.size());
}

// What the operand's lookup must hold for this point.
Value OperandFit::residue(const Fit& fit, size_t operand, const Point& point) {
  const Value& value = point.values[operand];
  if (!fit.type.members.empty()) return Value::imm(0);
  return {wrapping_sub(value.number, fit.type.weigh(fit.summed.get(point.word))), value.kind};
}

void OperandFit::note(const Point& point) {
  for (size_t operand = 0; operand < fits_.size(); ++operand) {
    Fit& fit = fits_[operand];
    const uint64_t raw = fit.lookup.get(point.word);
    const Value value = residue(fit, operand, point);
    Value& entry = fit.type.entries[raw];
    if (entry.kind == Value::Kind::excluded) {
      entry = value;
      fit.seen_at[raw] = point.word;
    } else if (entry != value && !fit.conflict && !fit.hopeless) {
      fit.conflict = {fit.seen_at[raw], point.word};
    }
  }
}

// A sum is not enumerated, so try it where a special case is most likely.
void OperandFit::probe_extremes() {
  std::vector<Word> words;
  for (const Fit& fit : fits_) {
    if (fit.summed.width() == 0) continue;
    const uint64_t all = low_bits(fit.summed.width());
    for (const Word& context : region_.contexts())
      for (const uint64_t raw : {uint64_t{0}, uint64_t{1}, all, all >> 1, all ^ (all >> 1)})
        words.push_back(fit.summed.put(context, raw));
  }
  for (const Point& point : region_.probe(words))
    if (point.inside()) note(point);
}

// Brings two points with different residues as close together as steps of one or two bits allow.
void OperandFit::close_in(size_t operand, Point& a, Point& b) {
  const Fit& fit = fits_[operand];
  const auto advance = [&](std::vector<Word> words) {
    std::erase(words, b.word);
    std::vector<Point> points = region_.probe(words);
    std::erase_if(points, [](const Point& point) { return !point.inside(); });
    if (points.empty()) return false;
    const auto changed = std::ranges::find_if(points, [&](const Point& point) {
      return residue(fit, operand, point) != residue(fit, operand, a);
    });
    if (changed != points.end()) b = *changed;
    if (changed == points.end()) a = points.back();
    return true;
  };
  for (bool moved = true; moved;) {
    const Word apart = a.word ^ b.word;
    moved = advance(single_flips(a.word, apart)) || advance(double_flips(a.word, apart));
  }
}

// Finds the step between the two words at which the residue changes, and learns around it.
void OperandFit::resolve(size_t operand, const Word& from, const Word& to) {
  Fit& fit = fits_[operand];
  const Word near = from.with(~region_.fragile_bits(), to);
  std::vector<Point> points = region_.probe(std::array{from, near, to});
  std::erase_if(points, [](const Point& point) { return !point.inside(); });
  const auto step = std::ranges::adjacent_find(points, [&](const Point& a, const Point& b) {
    return residue(fit, operand, a) != residue(fit, operand, b);
  });
  const Sensitivity before = region_.sensitivities()[operand];
  const auto learnt = [&] {
    const Sensitivity& now = region_.sensitivities()[operand];
    return now.bits != before.bits || now.irregular != before.irregular;
  };
  if (step != points.end()) {
    close_in(operand, step[0], step[1]);
    region_.flip_each_bit(step[0]);
    region_.flip_each_bit(step[1]);
    if (!learnt()) region_.mark_irregular(operand, step[0].word ^ step[1].word);
  }
  fit.planned = !learnt();
  fit.hopeless = fit.planned;
}

void OperandFit::settle() {
  for (unsigned round = 0; round < kMaxRounds; ++round) {
    bool fresh = false;
    for (size_t operand = 0; operand < fits_.size(); ++operand) {
      if (const auto conflict = std::exchange(fits_[operand].conflict, {}))
        resolve(operand, conflict->first, conflict->second);
      if (fits_[operand].planned) continue;
      plan(operand);
      fresh = true;
    }
    if (!fresh) return;
    for (const Point& point : region_.points()) note(point);
    for (Fit& fit : fits_) {
      if (std::exchange(fit.planned, true)) continue;
      // A twin, such as a tied operand, has already met these values.
      if (std::any_of(fits_.data(), &fit,
                      [&](const Fit& other) { return round == 0 && other.lookup == fit.lookup; }))
        continue;
      region_.cover(
          fit.lookup,
          [&](uint64_t raw) { return fit.type.entries[raw].kind != Value::Kind::excluded; },
          [&](const Point& point) { note(point); });
    }
    probe_extremes();
  }
}

std::vector<Constraint> OperandFit::constraints() const {
  std::vector<Constraint> constraints;
  for (const Fit& fit : fits_) {
    if (!fit.type.has(Value::Kind::excluded)) continue;
    Type lookup;
    lookup.entries = fit.type.entries;
    constraints.push_back({fit.lookup, lookup.allowed()});
  }
  return constraints;
}

std::vector<BitField> OperandFit::groups() const {
  std::vector<BitField> groups;
  for (const DraftField& field : fields())
    if (field.bits.width() > 0 && std::ranges::find(groups, field.bits) == groups.end())
      groups.push_back(field.bits);
  return groups;
}

std::vector<DraftField> OperandFit::fields() const {
  std::vector<DraftField> fields;
  for (const Fit& fit : fits_) {
    std::vector<uint8_t> positions(fit.summed.positions().begin(), fit.summed.positions().end());
    positions.insert(positions.end(), fit.lookup.positions().begin(), fit.lookup.positions().end());
    DraftField& field = fields.emplace_back(DraftField{BitField(std::move(positions)), fit.type});
    for (Value& entry : field.type.entries) {
      if (entry.kind != Value::Kind::list) continue;
      field.type.lists.push_back(region_.lists()[entry.number]);
      entry.number = std::ssize(field.type.lists) - 1;
    }
  }
  return fields;
}

}  // namespace encfuzz
