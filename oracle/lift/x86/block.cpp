#include "oracle/lift/x86/block.h"

#include <map>
#include <tuple>

namespace encfuzz::x86 {
namespace {

uint64_t selector_of(Mode mode, const Word& first, Addressing addressing) {
  const unsigned kind = kKind.get(first);
  uint64_t mask = low_bits(4) | mask_of(kPp, kW);
  // 90 is nop, but xchg once the register is extended.
  mask |= addressing == Addressing::none ? mask_of(kB, kB4) : mask_of(kReg);
  // Map 4 has legacy instructions, of which some go by the address size. Beside registers, X4 is
  // the bit U, which once chose a rounding form.
  if (kind == kEvex && kMap.get(first) == 4) mask |= mask_of(kOtherAddress);
  if (kind == kEvex && addressing == Addressing::reg) mask |= mask_of(kX4);
  if (kind == kEvex) return mask | mask_of(kLength, kBroadcast, kZeroing, kMask);
  if (kind != kLegacy) return mask | kLength.of(1);
  if (addressing == Addressing::reg) mask |= mask_of(kRm);
  mask |= mask_of(kOperand16, kOtherAddress);
  return mode == Mode::bits64 ? mask | mask_of(kRex, kRex2) : mask & ~mask_of(kW, kB, kB4);
}

}  // namespace

BitField field_of(uint64_t mask) { return BitField(Word{{mask}}.positions()); }

Block::Block(Prober& prober, const Table& description, Mode mode, const Word& first,
             Addressing addressing)
    : prober_(&prober),
      description_(&description),
      mode_(mode),
      addressing_(addressing),
      base_(first),
      selector_(field_of(selector_of(mode, first, addressing))),
      group_of_(size_t{1} << selector_.width(), kNone) {
  // Gathers and tiles need a SIB byte, and with a scale it is never a bare one.
  if (addressing == Addressing::memory)
    base_.limbs[0] |= mask_of(kMemory, kSib) | kIndex.of(1) | kScale.of(1);
  if (addressing == Addressing::memory && mode == Mode::bits16) kOtherAddress.set(base_, 1);
  enumerate();
}

std::optional<Unpacked> Block::round_trip(const Word& word) const {
  if (has_modrm(word) == (addressing_ == Addressing::none)) return std::nullopt;
  const std::optional<Unpacked> unpacked = unpack(pack(word, mode_), mode_);
  if (!unpacked || ((unpacked->word ^ word).limbs[0] & mask_of(kKind, kMap, kOpcode)) != 0)
    return std::nullopt;
  return unpacked;
}

uint64_t Block::misfits_of(const Item& item) const {
  const Row& row = description_->rows[item.opcode];
  if (row.signature == kNone || kKind.get(base_) != kLegacy) return 0;
  const std::vector<OperandInfo>& declared = description_->signatures[row.signature].operands;
  uint64_t misfits = 0;
  for (size_t i = 0; i < std::min<size_t>(declared.size(), item.operand_count); ++i)
    if (declared[i].type == "reg" && declared[i].register_class != kNone &&
        std::ranges::count(description_->classes[declared[i].register_class].members,
                           item.operands[i].value) == 0)
      misfits |= uint64_t{1} << i;
  return misfits;
}

void Block::enumerate() {
  std::map<std::tuple<uint32_t, unsigned, uint64_t>, uint32_t> known;
  const auto take = [&](uint32_t value, unsigned head, const Item& item) {
    if (!is_valid(item)) return;
    uint32_t& group = group_of_[value];
    if (item.length < head) {
      // The oracle has a lock elision hint as an instruction. It is a prefix, and changes nothing.
      group = group_of_[selector_.get(word_of(value) & ~Word{{kRepeat.mask()}})];
    } else {
      const Group found{item.opcode, item.length - head, misfits_of(item), {}};
      group = known.try_emplace({found.opcode, found.immediate, found.misfits}, groups_.size())
                  .first->second;
      if (group == groups_.size()) groups_.push_back(found);
    }
    if (group != kNone) groups_[group].members.push_back(value);
  };

  // Nearly all are refused, and text for the rest would double the time.
  const std::span<Item> items = prober_->oracle().lane(0);
  std::vector<std::pair<uint32_t, unsigned>> asked;
  for (uint32_t value = 0; value < group_of_.size(); ++value) {
    if (const std::optional<Unpacked> unpacked = round_trip(word_of(value))) {
      ask_decode(items[asked.size()], pack(word_of(value), mode_), 0);
      asked.emplace_back(value, unpacked->head);
    }
    if (asked.size() < items.size() && value + 1 < group_of_.size()) continue;
    prober_->oracle().run(ENCFUZZ_DECODE, items.first(asked.size()));
    for (size_t i = 0; i < asked.size(); ++i) take(asked[i].first, asked[i].second, items[i]);
    asked.clear();
  }
}

std::vector<Sighting> Block::probe(uint32_t group, std::span<const Word> words) const {
  std::vector<Sighting> sightings(words.size());
  const std::span<Item> lane = prober_->oracle().lane(0);
  for (size_t first = 0; first < words.size(); first += lane.size()) {
    const std::span<Item> items = lane.first(std::min(lane.size(), words.size() - first));
    for (size_t i = 0; i < items.size(); ++i)
      ask_decode(items[i], pack(words[first + i], mode_), 0);
    prober_->oracle().run(ENCFUZZ_DECODE, items);
    for (size_t i = 0; i < items.size(); ++i) {
      const Item& item = items[i];
      if (!is_valid(item) || item.opcode != groups_[group].opcode) continue;
      const std::optional<Unpacked> unpacked = round_trip(words[first + i]);
      if (!unpacked || item.length != unpacked->head + groups_[group].immediate ||
          group_of(selector_.get(unpacked->word)) != group)
        continue;
      const Operands operands = operands_of(item);
      sightings[first + i] = {unpacked->word, {operands.begin(), operands.end()}, true};
    }
  }
  return sightings;
}

}  // namespace encfuzz::x86
