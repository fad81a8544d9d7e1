#include "oracle/qemu/outcomes.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "tables/hex.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxShown = 8;

std::span<const uint32_t> changed_addresses(const Run& run) {
  return {run.head.addresses, std::min<size_t>(run.head.changes, GUEST_MAX_CHANGES)};
}

uint8_t dependent_bits(uint8_t before, uint8_t after, uint8_t other_before, uint8_t other_after) {
  return (after ^ other_after) & ((before ^ after) | (other_before ^ other_after));
}

}  // namespace

Outcomes::Outcomes(const Machine& machine, std::span<const Situation> situations)
    : machine_(machine), situations_(situations), watched_(machine.state_size) {
  const State ones(machine.state_size, UINT8_MAX);
  for (const Machine::Unit& unit : machine.units) copy_unit(unit, ones, watched_);
}

template <typename BitsAt>
std::vector<uint32_t> Outcomes::units_with(const BitsAt& bits_at) const {
  // Mostly there are none, which one loop over the whole state shows soonest.
  uint8_t any = 0;
  for (size_t at = 0; at < watched_.size(); ++at) any |= bits_at(at) & watched_[at];
  std::vector<uint32_t> found;
  for (uint32_t id = 0; any != 0 && id < machine_.units.size(); ++id) {
    const Machine::Unit& unit = machine_.units[id];
    uint8_t own = 0;
    for (size_t i = 0; i < unit.size; ++i) own |= bits_at(unit.offset + i) & unit.bits[i];
    if (own != 0) found.push_back(id);
  }
  return found;
}

std::vector<uint32_t> Outcomes::written(const Run& run) const {
  return units_with([&](size_t at) { return run.before[at] ^ run.after[at]; });
}

UnitBits Outcomes::changed_bits(const Run& run, uint32_t unit) const {
  const Machine::Unit& own = machine_.units[unit];
  UnitBits bits = own.bits;
  for (size_t i = 0; i < own.size; ++i)
    bits[i] &= run.before[own.offset + i] ^ run.after[own.offset + i];
  return bits;
}

UnitBits Outcomes::kept_bits(const Run& a, const Run& b, uint32_t unit) const {
  const Machine::Unit& own = machine_.units[unit];
  UnitBits bits = own.bits;
  for (size_t i = 0, at = own.offset; i < own.size; ++i, ++at)
    bits[i] &= (a.before[at] ^ b.before[at]) & ~(a.before[at] ^ a.after[at]) &
               ~(b.before[at] ^ b.after[at]);
  return bits;
}

bool Outcomes::memory_differs(const Run& a, const Run& b) const {
  // Past the last change that a run lists, nothing is known of it.
  uint32_t known = UINT32_MAX;
  for (const Run* run : {&a, &b})
    if (run->head.changes > GUEST_MAX_CHANGES)
      known = std::min(known, changed_addresses(*run).back());
  const auto word_at = [&](const Run& run, uint32_t address) {
    const uint8_t* before =
        &situations_[run.situation].fills[run.other_memory ? 1 : 0][address % GUEST_PAGE / 8 * 8];
    const std::span<const uint32_t> all = changed_addresses(run);
    const auto found = std::ranges::find(all, address);
    return std::pair{before, found == all.end() ? before : run.head.words[found - all.begin()]};
  };
  for (const Run* run : {&a, &b}) {
    for (const uint32_t address : changed_addresses(*run)) {
      const auto [before, after] = word_at(a, address);
      const auto [other_before, other_after] = word_at(b, address);
      for (size_t i = 0; i < 8 && address <= known; ++i)
        if (dependent_bits(before[i], after[i], other_before[i], other_after[i]) != 0) return true;
    }
  }
  return false;
}

Dependence Outcomes::dependence(const Run& a, const Run& b) const {
  if (a.head.end != b.head.end || a.stop() != b.stop()) return {.end = true};
  return {.memory = memory_differs(a, b), .units = units_with([&](size_t at) {
                                            return dependent_bits(a.before[at], a.after[at],
                                                                  b.before[at], b.after[at]);
                                          })};
}

std::string Outcomes::values(const State& state, std::span<const uint32_t> units) const {
  std::vector<std::string> parts;
  for (const uint32_t id : units.first(std::min(units.size(), kMaxShown)))
    parts.push_back(machine_.units[id].name + "=" + machine_.value_in(state, machine_.units[id]));
  if (units.size() > kMaxShown) parts.emplace_back("...");
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string Outcomes::text_of(const Run& run, const Dependence& parts) const {
  if (parts.end)
    return run.stop() == GUEST_CODE
               ? "an exception"
               : fmt::format("next=.{:+}", static_cast<int64_t>(run.stop() - GUEST_CODE));
  if (!parts.units.empty()) return values(run.after, parts.units);
  std::vector<std::string> words;
  const std::span<const uint32_t> all = changed_addresses(run);
  for (size_t i = 0; i < std::min<size_t>(all.size(), kMaxShown / 2); ++i)
    words.push_back(fmt::format("[{:#x}]={}", all[i], to_hex(run.head.words[i])));
  if (run.head.changes > words.size()) words.emplace_back("...");
  return words.empty() ? "no store" : fmt::to_string(fmt::join(words, ", "));
}

}  // namespace encfuzz
