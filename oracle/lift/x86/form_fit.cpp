#include "oracle/lift/x86/form_fit.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <set>

#include "oracle/lift/flips.h"
#include "oracle/lift/simplify.h"
#include "tables/x86/packing.h"

namespace encfuzz::x86 {
namespace {

constexpr size_t kSightings = 96;
constexpr unsigned kNarrowLookup = 7;  // Bits. Wider ones are those of addresses, which rows share.
constexpr size_t kFingerprint = 48;

// The bits that an operand may be a function of, the narrowest first.
constexpr uint64_t kImmediateByte = uint64_t{0xff} << 32;  // Of the second limb.
constexpr std::array<Word, 17> kOperandBits = {{
    {},
    {{mask_of(kOtherAddress)}},
    {{mask_of(kLength)}},
    {{mask_of(kScale)}},
    {{mask_of(kMask)}},
    {{mask_of(kSegment)}},
    {{low_bits(4)}},  // A condition in the opcode.
    {{mask_of(kMask, kV4)}},
    {{0, kImmediateByte & (kImmediateByte << 4)}},
    {{0, kImmediateByte & (kImmediateByte >> 4)}},
    {{mask_of(kVvvv, kV4)}},
    {{mask_of(kReg, kR, kR4, kRex)}},
    {{low_bits(3) | mask_of(kB, kB4, kRex)}},
    {{mask_of(kRm, kB, kB4, kX, kRex)}},
    {{mask_of(kRm, kB, kB4, kSib, kBaseless, kOtherAddress)}},
    {{0, kImmediateByte}},
    {{mask_of(kIndex, kX, kX4, kV4, kSib, kBareSib, kBaseless, kOtherAddress, kB4)}},
}};

// Selector bits that often go together, and so make a guard of their own if the rest allow it.
constexpr std::array<uint64_t, 4> kGuardParts = {low_bits(4), mask_of(kReg, kRm), mask_of(kMask),
                                                 mask_of(kLength)};

BitField bytes_at(unsigned offset, unsigned size) {
  std::vector<uint8_t> positions(size_t{8} * size);
  std::iota(positions.begin(), positions.end(), offset * 8);
  return BitField(std::move(positions));
}

DraftField number_at(unsigned offset, unsigned size, bool is_signed) {
  return {bytes_at(offset, size),
          {.entries = {Value::imm(0)}, .weights = weights_of({1, is_signed}, size * 8)}};
}

std::set<uint64_t> project(const std::set<uint64_t>& words, uint64_t mask) {
  std::set<uint64_t> projected;
  for (const uint64_t word : words) projected.insert(word & mask);
  return projected;
}

Constraint guard_of(const std::set<uint64_t>& words, uint64_t mask) {
  Constraint guard{field_of(mask), {}};
  for (const uint64_t word : project(words, mask))
    guard.values.append(guard.bits.get({{word}}), guard.bits.get({{word}}));
  return guard;
}

// The encoder takes the first entry that has an operand. An oracle may let B4 or X4 do the job of X
// or V4 for a vector register, so those two become the highest bits.
void put_apx_bits_last(DraftField& field) {
  const Word& mask = field.bits.mask();
  const bool ambiguous = kSib.in(mask) || kIndex.in(mask) ? kV4.in(mask) : kX.in(mask);
  if (!ambiguous || field.type.low_width() > 0) return;
  std::vector<uint8_t> positions(field.bits.positions().begin(), field.bits.positions().end());
  std::ranges::stable_partition(positions,
                                [](uint8_t bit) { return bit != kB4.first && bit != kX4.first; });
  DraftField moved{BitField(std::move(positions)), field.type};
  for (uint64_t raw = 0; raw < field.type.entries.size(); ++raw)
    moved.type.entries[raw] = field.type.entries[field.bits.get(moved.bits.put({}, raw))];
  field = std::move(moved);
}

// By bits and some of the entries: a form with that one field, and any guard that it needs.
using Lookups = std::map<std::pair<Word, std::vector<Value>>, DraftForm>;

class FormFit {
 public:
  FormFit(const Block& block, uint32_t id, Lookups& lookups)
      : block_(block), id_(id), group_(block.groups()[id]), lookups_(lookups) {}

  std::optional<DraftForm> run() {
    form_.size = kImmediateOffset + group_.immediate;
    form_.exemplar = block_.word_of(
        std::ranges::min(group_.members, {}, [](uint32_t value) { return std::popcount(value); }));
    if (group_.immediate > kMaxImmediate || !block_.probe(id_, {&form_.exemplar, 1})[0].inside)
      return std::nullopt;
    fit_selector();
    fix_other_bits();
    form_.value = form_.exemplar & form_.mask;
    scatter();
    for (size_t operand = 0; operand < sightings_[0].operands.size(); ++operand)
      fit_operand(operand);
    for (const DraftField& field : form_.fields)
      std::erase_if(form_.guards, [&](const Constraint& guard) {
        return guard.bits == field.bits && guard.values == field.type.allowed();
      });
    return std::move(form_);
  }

 private:
  // Each selector bit is fixed, free, or in a guard.
  void fit_selector() {
    const BitField& selector = block_.selector();
    uint32_t varying = 0;
    uint32_t bound = 0;
    for (const uint32_t member : group_.members) {
      varying |= member ^ group_.members[0];
      for (unsigned bit = 0; bit < selector.width(); ++bit)
        if (block_.group_of(member ^ (1U << bit)) != id_) bound |= 1U << bit;
    }
    form_.mask = selector.put({}, ~varying);
    uint64_t guarded = selector.put({}, varying & bound).limbs[0];
    std::set<uint64_t> words;
    for (const uint32_t member : group_.members)
      if ((member & ~bound) == 0) words.insert(selector.put({}, member).limbs[0] & guarded);
    for (const uint64_t part : kGuardParts) {
      const std::set<uint64_t> rest = project(words, ~part);
      if ((guarded & part) == 0 || project(words, part).size() * rest.size() != words.size())
        continue;
      form_.guards.push_back(guard_of(words, guarded & part));
      guarded &= ~part;
      words = rest;
    }
    if (guarded != 0) form_.guards.push_back(guard_of(words, guarded));
  }

  void fix_other_bits() {
    form_.mask.limbs[0] |= mask_of(kKind, kMap) | kOpcode.of(0xf0);
    if (block_.addressing() != Addressing::none) form_.mask.limbs[0] |= kMemory.mask();
    const std::vector<Word> words =
        single_flips(form_.exemplar, Word::of_size(8) & ~form_.mask & ~block_.selector().mask());
    // A bit that needs a REX prefix is not at fault if the prefix is.
    const std::vector<Sighting> sightings = block_.probe(id_, words);
    for (size_t i = 0; i < words.size(); ++i)
      if (!sightings[i].inside && !block_.probe(id_, std::array{in_group(words[i], {})})[0].inside)
        form_.mask |= words[i] ^ form_.exemplar;
  }

  // The word with its selector bits, other than `kept`, changed to those of a member if need be.
  Word in_group(const Word& word, const Word& kept) const {
    const BitField& selector = block_.selector();
    const Word normal =
        unpack(pack(word, block_.mode()), block_.mode()).value_or(Unpacked{word}).word;
    if (block_.group_of(selector.get(normal)) == id_) return word;
    const uint64_t wanted = selector.get(normal);
    const uint64_t needed = selector.get(kept | (normal & Word{{mask_of(kRex, kRex2)}}));
    const auto member = std::ranges::find_if(
        group_.members, [&](uint32_t value) { return ((value ^ wanted) & needed) == 0; });
    return member == group_.members.end() ? word : selector.put(word, *member).with(kept, word);
  }

  void scatter() {
    Random random(group_.opcode);
    std::vector<Word> words = {form_.exemplar};
    for (size_t i = 0; i < kSightings; ++i) {
      Word word = block_.selector().put(random.word(), random.pick(group_.members));
      if (i % 8 != 0) word.limbs[0] &= ~mask_of(kBareSib);
      if (i % 4 != 1) word.limbs[0] &= ~mask_of(kBaseless, kDisplacement32);
      if (i % 2 == 0) set_displacement(word, static_cast<int8_t>(displacement_of(word)));
      // These would bring a prefix that the member does not have.
      if (kKind.get(form_.exemplar) == kLegacy)
        word.limbs[0] &= ~((kRex2.in(word) ? 0 : mask_of(kR4, kX4, kB4)) |
                           (kRex.in(word) ? 0 : mask_of(kR, kX, kB)));
      words.push_back(without_idle_base(word.with(form_.mask, form_.value)));
    }
    sightings_ = block_.probe(id_, words);
    const size_t count = sightings_[0].operands.size();
    std::erase_if(sightings_, [&](const Sighting& each) {
      return !each.inside || each.operands.size() != count;
    });
  }

  bool predicts(const DraftField& field, size_t operand, int64_t short_unit) const {
    return std::ranges::all_of(sightings_, [&](const Sighting& each) {
      const int64_t number = field.type.weigh(field.bits.get(each.word));
      return each.operands[operand] ==
             Value::imm(kDisplacement8.in(each.word) ? number * short_unit : number);
    });
  }

  std::optional<DraftField> fit_number(size_t operand) {
    if (sightings_[0].operands[operand].is_reg()) return std::nullopt;
    DraftField displacement = number_at(kDisplacementOffset, 4, true);
    for (unsigned unit = 1; unit <= 64 && block_.addressing() == Addressing::memory; unit *= 2) {
      if (!predicts(displacement, operand, unit)) continue;
      form_.displacement_unit = unit;
      return displacement;
    }
    for (unsigned size = 1; size <= group_.immediate; size *= 2)
      for (unsigned offset = 0; offset + size <= group_.immediate; ++offset)
        for (const bool is_signed : {true, false})
          if (DraftField field = number_at(kImmediateOffset + offset, size, is_signed);
              predicts(field, operand, 1))
            return field;
    return std::nullopt;
  }

  bool is_function_of(const Word& bits, size_t operand) const {
    std::map<Word, Value> seen;
    return std::ranges::all_of(sightings_, [&](const Sighting& each) {
      const Value& value = each.operands[operand];
      return seen.try_emplace(each.word & bits, value).first->second == value;
    });
  }

  std::vector<Value> look_up(const BitField& bits, size_t operand,
                             std::span<const uint64_t> raws) const {
    std::vector<Word> words;
    words.reserve(raws.size());
    // A 16-bit address has no scale.
    Word context = form_.exemplar;
    if (kMemory.in(context) && !kOtherAddress.in(form_.mask))
      kOtherAddress.set(context, block_.mode() == Mode::bits16 ? 1 : kOtherAddress.get(context));
    for (const uint64_t raw : raws)
      words.push_back(in_group(without_idle_base(bits.put(context, raw)), bits.mask()));
    std::vector<Value> entries;
    entries.reserve(raws.size());
    for (const Sighting& each : block_.probe(id_, words))
      entries.push_back(operand < each.operands.size() ? each.operands[operand]
                                                       : Value::excluded());
    return entries;
  }

  const DraftForm& enumerate(const BitField& bits, size_t operand) {
    std::vector<uint64_t> all(size_t{1} << bits.width());
    std::iota(all.begin(), all.end(), 0);
    std::vector<uint64_t> some = all;
    if (Random random(0); bits.width() > kNarrowLookup) {
      some.resize(kFingerprint);
      for (uint64_t& raw : some) raw = random.below(all.size());
    }
    const auto [entry, fresh] = lookups_.try_emplace({bits.mask(), look_up(bits, operand, some)});
    if (fresh) {
      entry->second.fields = {{bits, {.entries = look_up(bits, operand, all)}}};
      simplify(entry->second);
      put_apx_bits_last(entry->second.fields[0]);
    }
    return entry->second;
  }

  // An operand that nothing explains becomes a constant, which verification then shows up.
  void fit_operand(size_t operand) {
    if (std::optional<DraftField> number = fit_number(operand)) {
      form_.fields.push_back(std::move(*number));
      return;
    }
    Word open = Word::of_size(form_.size) & ~form_.mask;
    // Only EVEX extends a register with X. Elsewhere it would seem to, by bringing a REX prefix.
    if (kKind.get(form_.exemplar) != kEvex && block_.addressing() != Addressing::memory)
      kX.set(open, 0);
    const auto* narrowest = std::ranges::find_if(
        kOperandBits, [&](const Word& bits) { return is_function_of(bits & open, operand); });
    const Word bits = narrowest == kOperandBits.end() ? Word{} : *narrowest & open;
    const DraftForm& lookup = enumerate(BitField(bits.positions()), operand);
    form_.fields.push_back(lookup.fields[0]);
    for (const Constraint& guard : lookup.guards)
      if (std::ranges::none_of(form_.guards, [&](const Constraint& other) {
            return other.bits == guard.bits && other.values == guard.values;
          }))
        form_.guards.push_back(guard);
  }

  const Block& block_;
  uint32_t id_;
  const Group& group_;
  Lookups& lookups_;
  DraftForm form_;
  std::vector<Sighting> sightings_;
};

}  // namespace

std::vector<std::optional<DraftForm>> fit_forms(const Block& block,
                                                const std::vector<bool>& wanted) {
  Lookups lookups;
  std::vector<std::optional<DraftForm>> forms;
  forms.reserve(block.groups().size());
  for (uint32_t id = 0; id < block.groups().size(); ++id)
    forms.push_back(wanted[block.groups()[id].opcode] ? FormFit(block, id, lookups).run()
                                                      : std::nullopt);
  return forms;
}

}  // namespace encfuzz::x86
