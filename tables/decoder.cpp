#include "tables/decoder.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "tables/scheme.h"

namespace encfuzz {
namespace {

constexpr unsigned kMaxSplitWidth = 12;
constexpr unsigned kMaxQuickGuardBits = 13;
// Steps run in groups, padded with idle ones: a loop of varying length costs more in mispredicted
// branches than they do.
constexpr unsigned kStepGroup = 4;
constexpr Value kIdleEntry = Value::imm(0);
static_assert(kMaxOperands % kStepGroup == 0);

struct Split {
  unsigned shift = 0;
  unsigned width = 0;
};

// How many forms fix each bit to 0 and to 1.
using BitCounts = std::array<std::array<uint32_t, 2>, 64>;

// The run of bits that tells most forms apart. A bit that a form leaves open copies it into two
// children, so such bits count against a run.
Split best_split(const BitCounts& counts, size_t forms) {
  const unsigned max_width = std::min<unsigned>(kMaxSplitWidth, std::bit_width(forms) + 2);
  std::array<double, 64> open{};
  std::array<double, 64> gains{};
  uint64_t fixed = 0;
  for (unsigned bit = 0; bit < 64; ++bit) {
    const auto [zeros, ones] = counts[bit];
    if (zeros + ones == 0) continue;
    fixed |= uint64_t{1} << bit;
    open[bit] = 1 - (static_cast<double>(zeros + ones) / static_cast<double>(forms));
    gains[bit] = (static_cast<double>(std::min(zeros, ones)) / static_cast<double>(forms)) *
                 (1 - open[bit]) * (1 - open[bit]);
  }
  Split best;
  double best_gain = 0;
  for (uint64_t rest = fixed; rest != 0; rest &= rest - 1) {
    const unsigned shift = std::countr_zero(rest);
    const unsigned limit = std::min<unsigned>(max_width, std::countr_one(fixed >> shift));
    double gain = 0;
    double copies = 1;
    for (unsigned width = 1; width <= limit; ++width) {
      copies *= 1 + open[shift + width - 1];
      if (width > 1 && copies > 4) break;
      gain += gains[shift + width - 1];
      if (gain > best_gain) {
        best_gain = gain;
        best = {shift, width};
      }
    }
  }
  return best;
}

}  // namespace

Decoder::Decoder(const Table& table, Search search) : table_(&table) {
  std::vector<Candidate> by_layout;
  for (const Layout& layout : table.layouts) {
    Candidate candidate;
    candidate.first_step = steps_.size();
    candidate.steps = layout.fields.size();
    candidate.size = layout.size;
    candidate.first_guard = guards_.size();
    candidate.guards = layout.guards.size();
    candidate.plain = search == Search::tree && compile_guards(layout) && compile_steps(layout);
    by_layout.push_back(candidate);
  }
  std::vector<Candidate> all;
  all.reserve(table.rows.size());
  for (RowId row = 0; row < table.rows.size(); ++row) {
    for (size_t i = 0; i < table.rows[row].forms.size(); ++i) {
      const Form& form = table.rows[row].forms[i];
      Candidate candidate = by_layout[form.layout];
      candidate.mask = form.mask.limbs[0];
      candidate.value = form.value.limbs[0];
      candidate.row = row;
      candidate.form = i;
      candidate.plain &= (form.mask.limbs[1] | form.mask.limbs[2]) == 0;
      all.push_back(candidate);
    }
  }
  std::vector<const Candidate*> order;
  order.reserve(all.size());
  for (const Candidate& candidate : all) order.push_back(&candidate);
  const auto rank = [&](const Candidate* candidate) {
    return table.rows[candidate->row].forms[candidate->form].fallback;
  };
  const auto fallbacks =
      std::ranges::stable_partition(order, [&](const Candidate* each) { return rank(each) == 0; });
  std::ranges::stable_sort(fallbacks, {}, rank);
  nodes_.emplace_back();
  candidates_.reserve((all.size() + 2) * (search == Search::tree ? 4 : 1));
  candidates_.emplace_back();  // Every empty leaf.
  if (search == Search::tree) build(0, order, 0);
  if (search == Search::list) make_leaf(0, order);
}

bool Decoder::compile_guards(const Layout& layout) {
  if (layout.guards.size() > kMaxOperands) return false;
  for (const Guard& guard : layout.guards) {
    const unsigned width = guard.bits.width();
    if (width > kMaxQuickGuardBits) return false;
    const auto [first, fresh] = first_flags_.try_emplace({guard.set, width}, guard_flags_.size());
    for (uint64_t raw = 0; fresh && raw <= low_bits(width); ++raw)
      guard_flags_.push_back(table_->sets[guard.set].values.contains(raw));
    guards_.push_back({&guard.bits, first->second});
  }
  return true;
}

bool Decoder::compile_steps(const Layout& layout) {
  for (const Field& field : layout.fields) {
    const Type& type = table_->types[field.type];
    const auto scale = scale_of(type.weights);
    const auto runs = field.bits.runs();
    if (!scale || type.is_list() || (!type.weights.empty() && type.entries.size() > 1) ||
        runs.size() > 2 || (runs.size() == 2 && runs[0].limb != runs[1].limb))
      return false;
    Step step;
    step.entries = type.entries.data();
    step.entry_mask = type.entries.size() - 1;
    step.factor = scale->factor;
    step.sign = scale->is_signed ? uint64_t{1} << (field.bits.width() - 1) : 0;
    for (size_t i = 0; i < runs.size(); ++i) {
      step.limb = runs[i].limb;
      (i == 0 ? step.low_mask : step.high_mask) = low_bits(runs[i].width) << runs[i].to;
      (i == 0 ? step.low_rotation : step.high_rotation) = (runs[i].from - runs[i].to) & 63;
    }
    steps_.push_back(step);
  }
  for (size_t i = layout.fields.size(); i == 0 || i % kStepGroup != 0; ++i)
    steps_.push_back({.entries = &kIdleEntry});
  return true;
}

void Decoder::make_leaf(uint32_t node, Candidates candidates) {
  nodes_[node].first = candidates_.size();
  for (const Candidate* candidate : candidates) candidates_.push_back(*candidate);
  candidates_.emplace_back();
}

void Decoder::build(uint32_t node, Candidates candidates, uint64_t decided) {
  if (candidates.empty()) return;
  Split split;
  if (candidates.size() > 1) {
    BitCounts counts{};
    for (const Candidate* candidate : candidates)
      for (uint64_t rest = candidate->mask & ~decided; rest != 0; rest &= rest - 1)
        ++counts[std::countr_zero(rest)][(candidate->value >> std::countr_zero(rest)) & 1];
    split = best_split(counts, candidates.size());
  }
  if (split.width == 0) {
    make_leaf(node, candidates);
    return;
  }

  const uint64_t mask = low_bits(split.width);
  const auto for_each_placement = [&](const auto& place) {
    for (const Candidate* candidate : candidates) {
      const uint64_t open = ~(candidate->mask >> split.shift) & mask;
      const uint64_t fixed = (candidate->value >> split.shift) & mask;
      uint64_t choice = 0;
      do {
        place(fixed | choice, candidate);
        choice = (choice - open) & open;
      } while (choice != 0);
    }
  };
  // The children lie side by side, each from its start to the next one's.
  std::vector<uint32_t> starts(mask + 3);
  for_each_placement([&](uint64_t child, const Candidate*) { ++starts[child + 2]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<const Candidate*> placed(starts.back());
  for_each_placement(
      [&](uint64_t child, const Candidate* candidate) { placed[starts[child + 1]++] = candidate; });
  const auto child = [&](uint32_t i) {
    return Candidates(placed).subspan(starts[i], starts[i + 1] - starts[i]);
  };

  const uint32_t first = nodes_.size();
  nodes_[node] = {first, static_cast<uint16_t>(mask), static_cast<uint8_t>(split.shift)};
  nodes_.resize(first + mask + 1);
  for (uint32_t i = 0; i <= mask; ++i) {
    // A child that differs from an earlier one only in a bit that no form fixes shares its subtree.
    uint32_t twin = i;
    for (uint32_t rest = i; rest != 0 && twin == i; rest &= rest - 1)
      if (std::ranges::equal(child(i), child(i ^ (rest & -rest)))) twin = i ^ (rest & -rest);
    if (twin == i) build(first + i, child(i), decided | (mask << split.shift));
    nodes_[first + i] = nodes_[first + twin];
  }
}

[[gnu::always_inline]] inline unsigned Decoder::run_steps(const Candidate& candidate,
                                                          const Word& word,
                                                          Operands& operands) const {
  for (const QuickGuard& guard :
       std::span(guards_).subspan(candidate.first_guard, candidate.guards))
    if (!guard_flags_[guard.first_flag + guard.bits->get(word)]) return 0;
  const Step* steps = steps_.data() + candidate.first_step;
  const unsigned count = candidate.steps;
  unsigned kinds = 0;
  const auto run_step = [&](unsigned i) {
    const Step& step = steps[i];
    const uint64_t limb = word.limbs[step.limb];
    const uint64_t raw = (std::rotr(limb, step.low_rotation) & step.low_mask) |
                         (std::rotr(limb, step.high_rotation) & step.high_mask);
    const Value& entry = step.entries[raw & step.entry_mask];
    const auto scaled = static_cast<int64_t>(((raw ^ step.sign) - step.sign) * step.factor);
    operands[i] = {wrapping_add(entry.number, scaled), entry.kind};
    kinds |= static_cast<unsigned>(entry.kind);
  };
  for (unsigned first = 0; first == 0 || first < count; first += kStepGroup)
    for (unsigned i = 0; i < kStepGroup; ++i) run_step(first + i);
  operands.resize(count);
  if (kinds <= static_cast<unsigned>(Value::Kind::imm)) return candidate.size;
  if ((kinds & static_cast<unsigned>(Value::Kind::excluded)) != 0) return 0;
  return read_in_full(candidate, word, operands);
}

unsigned Decoder::read_in_full(const Candidate& candidate, const Word& word,
                               Operands& operands) const {
  const Form& form = table_->rows[candidate.row].forms[candidate.form];
  if ((word & form.mask) != form.value) return 0;
  return table_->read_operands(table_->layout_of(form), word, operands);
}

bool Decoder::decode(const Word& word, unsigned size, Instruction& instruction) const {
  const uint64_t head = word.limbs[0];
  Node node = nodes_[0];
  while (node.mask != 0) node = nodes_[node.first + ((head >> node.shift) & node.mask)];
  for (const Candidate* candidate = &candidates_[node.first];; ++candidate) {
    if ((head & candidate->mask) != candidate->value) continue;
    if (candidate->row == kNoRow) break;
    const unsigned length = candidate->plain ? run_steps(*candidate, word, instruction.operands)
                                             : read_in_full(*candidate, word, instruction.operands);
    if (length == 0 || length > size) continue;
    instruction.row = candidate->row;
    instruction.form = candidate->form;
    instruction.length = length;
    return true;
  }
  instruction.row = kNoRow;
  instruction.length = 0;
  instruction.operands.resize(0);
  return false;
}

bool Decoder::decode_by_scheme(const Encoding& encoding, Instruction& instruction) const {
  const Scheme& scheme = *table_->scheme;
  const unsigned available = std::min<unsigned>(encoding.size, scheme.max_length());
  const std::optional<Unpacked> unpacked = scheme.unpack(encoding);
  // No layout fits in no bytes.
  if (!unpacked || unpacked->head > available) return decode({}, 0, instruction);
  if (!decode(unpacked->word, scheme.immediate_offset() + available - unpacked->head, instruction))
    return false;
  instruction.length += unpacked->head - scheme.immediate_offset();
  scheme.expand(table_->layout_of(table_->form_of(instruction)), unpacked->word,
                instruction.operands);
  return true;
}

}  // namespace encfuzz
