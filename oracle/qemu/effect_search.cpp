#include "oracle/qemu/effect_search.h"

#include <algorithm>
#include <numeric>

#include "oracle/qemu/outcomes.h"

namespace encfuzz {
namespace {

constexpr size_t kFirstRuns = 3;  // Most that is illegal in these is illegal in all.
constexpr size_t kGroups = 6;
constexpr size_t kSplitBits = 5;
constexpr uint64_t kMaxStep = 15;

using EffectSort = SeenEffect::Sort;
using Status = Execution::Status;

class EffectSearch {
 public:
  EffectSearch(const Machine& machine, GuestProcess& guest, const Encoding& bytes)
      : machine_(machine),
        guest_(guest),
        situations_(guest.situations()),
        outcomes_(machine, situations_),
        memory_(machine.units.size()),
        next_(GUEST_CODE + bytes.size + machine.delay_slot.size) {}

  Execution search(Depth depth) {
    const size_t tame = std::ranges::count(situations_, false, &Situation::is_wild);
    run_situations(0, kFirstRuns);
    const bool has_modes = std::ranges::any_of(
        machine_.units, [](const Machine::Unit& unit) { return !unit.values.empty(); });
    if (status_ == Status::not_emulated && (!has_modes || machine_.steps)) return {status_};
    if (depth == Depth::effects || bases_.empty()) run_situations(kFirstRuns, tame);
    if (depth == Depth::effects && !uses_addresses_) run_situations(tame, situations_.size());
    if (bases_.empty() || status_ == Status::endless) return {status_};
    Execution execution{.status = Status::ran, .length = step_length()};
    if (depth == Depth::validity) return execution;
    // Now that their pages are open, loads that take no fault get as far as they will in later
    // runs.
    if (bases_.back().head.pages > bases_[0].head.pages) guest_.run(bases_);
    find_writes(0);
    find_reads();
    if (find(EffectSort::load) != nullptr) find_compared_reads();
    find_kept_bits();
    find_writes_of_changes();
    const bool is_steady = drop_unrepeated();
    for (Found& found : found_) {
      found.effect.proof = is_steady ? proof_of(found) : Proof{"", "another value each time"};
      execution.effects.push_back(std::move(found.effect));
    }
    return execution;
  }

 private:
  struct Found {
    bool takes_change() const { return !other.after.empty(); }

    SeenEffect effect;
    size_t base;
    Run other = {};  // With the one change, if it takes one.
  };

  // A string instruction that steps stays in its place until it is done.
  bool is_complete(const Run& run) const {
    return run.stop() != GUEST_CODE || (machine_.steps && run.head.end == GUEST_TRAP);
  }
  bool has_branched(const Run& run) const {
    return run.stop() != next_ && run.stop() != GUEST_CODE;
  }

  void run_situations(size_t first, size_t end) {
    std::vector<Run> runs;
    for (uint32_t i = first; i < end && status_ != Status::endless; ++i)
      runs.push_back({.situation = i, .before = situations_[i].state});
    if (!guest_.run(runs)) return;
    for (Run& run : runs) {
      uses_addresses_ |= run.head.pages > 0 || run.head.end == GUEST_FAULT || has_branched(run);
      if (run.head.end == GUEST_ENDLESS) {
        status_ = Status::endless;
      } else if (is_complete(run)) {
        if (status_ == Status::not_emulated) status_ = Status::traps;
        bases_.push_back(std::move(run));
      } else if (run.head.end != GUEST_ILLEGAL && status_ == Status::not_emulated) {
        status_ = run.head.end == GUEST_PRIVILEGED && run.head.pages == 0 ? Status::privileged
                                                                          : Status::traps;
      }
    }
  }

  uint8_t step_length() const {
    const uint64_t stop = bases_[0].stop();
    const bool is_same = std::ranges::count(bases_, stop, &Run::stop) == std::ssize(bases_);
    return machine_.steps && is_same && stop - GUEST_CODE <= kMaxStep ? stop - GUEST_CODE : 0;
  }

  Found* find(EffectSort sort, uint32_t unit = 0) {
    const auto found = std::ranges::find_if(found_, [&](const Found& each) {
      return each.effect.sort == sort && each.effect.unit == unit;
    });
    return found == found_.end() ? nullptr : &*found;
  }

  SeenEffect& note(EffectSort sort, uint32_t unit, size_t base) {
    Found* known = find(sort, unit);
    return (known != nullptr ? *known : found_.emplace_back(Found{{sort, unit}, base})).effect;
  }

  static void add_bits(UnitBits& bits, const UnitBits& more) {
    std::ranges::transform(bits, more, bits.begin(), std::bit_or{});
  }

  void find_writes(size_t first) {
    for (size_t base = first; base < bases_.size(); ++base) {
      const Run& run = bases_[base];
      for (const uint32_t unit : outcomes_.written(run))
        add_bits(note(EffectSort::write, unit, base).bits, outcomes_.changed_bits(run, unit));
      if (run.head.changes > 0) note(EffectSort::store, 0, base);
      if (has_branched(run)) note(EffectSort::branch, 0, base);
    }
  }

  // Where all registers are equal, a compare-and-swap stores what was there. Only the run with
  // another new value shows the store, and that the expected value decides it.
  void find_writes_of_changes() {
    const size_t first = bases_.size();
    for (const Found& found : found_)
      if (found.effect.sort == EffectSort::read && is_complete(found.other) &&
          found.other.head.end != GUEST_ENDLESS)
        bases_.push_back(found.other);
    find_writes(first);
    if (const Found* store = find(EffectSort::store); store != nullptr && store->base >= first)
      narrow(store->base, std::vector(unread_));
  }

  Run with_others(size_t base, std::span<const uint32_t> units) const {
    Run run{.situation = bases_[base].situation, .before = bases_[base].before};
    for (const uint32_t unit : units) {
      if (unit == memory_) {
        run.other_memory = true;
      } else {
        copy_unit(machine_.units[unit], situations_[run.situation].other, run.before);
      }
    }
    return run;
  }

  // Some of the units bear on the outcome. A single change is the only evidence.
  void narrow(size_t base, std::span<const uint32_t> units) {
    const size_t step = (units.size() + kGroups - 1) / kGroups;
    const auto group = [&](size_t i) {
      return units.subspan(i * step, std::min(step, units.size() - (i * step)));
    };
    std::vector<Run> runs;
    while (runs.size() * step < units.size()) runs.push_back(with_others(base, group(runs.size())));
    if (!guest_.run(runs)) return;
    for (size_t i = 0; i < runs.size(); ++i) {
      if (!outcomes_.dependence(bases_[base], runs[i]).any()) continue;
      if (group(i).size() > 1) {
        narrow(base, group(i));
        continue;
      }
      const uint32_t unit = group(i)[0];
      std::erase(unread_, unit);
      found_.push_back(
          {unit == memory_ ? SeenEffect{EffectSort::load} : SeenEffect{EffectSort::read, unit},
           base, std::move(runs[i])});
    }
  }

  // All that is not yet known to be read is changed at once, and mostly nothing comes of it.
  void find_reads() {
    unread_.resize(machine_.units.size() + (uses_addresses_ ? 1 : 0));
    std::iota(unread_.begin(), unread_.end(), 0);
    narrow(0, std::vector(unread_));
    std::vector<Run> runs;
    while (runs.size() + 1 < bases_.size()) runs.push_back(with_others(runs.size() + 1, unread_));
    const size_t tried = unread_.size();
    if (!guest_.run(runs)) return;
    for (size_t base = 1; base < bases_.size(); ++base) {
      Run& run = runs[base - 1];
      if (!outcomes_.dependence(bases_[base], run).any()) continue;
      if (unread_.size() < tried) {
        run = with_others(base, unread_);
        if (!guest_.run({&run, 1}) || !outcomes_.dependence(bases_[base], run).any()) continue;
      }
      narrow(base, std::vector(unread_));
    }
  }

  // A compare-and-swap whose expected value changes too stores no new one. The bits of their
  // numbers split the units so that any two are apart in some half.
  void find_compared_reads() {
    const auto base = std::ranges::find_if(
        bases_, [&](const Run& run) { return situations_[run.situation].is_equal; });
    if (base == bases_.end()) return;
    const size_t index = base - bases_.begin();
    std::vector<std::vector<uint32_t>> halves(2 * kSplitBits);
    for (const uint32_t unit : unread_)
      for (size_t bit = 0; bit < kSplitBits && unit != memory_ &&
                           machine_.units[unit].holds == Machine::Holds::addresses;
           ++bit)
        halves[(2 * bit) + ((unit >> bit) & 1)].push_back(unit);
    std::vector<Run> runs;
    while (runs.size() < halves.size()) runs.push_back(with_others(index, halves[runs.size()]));
    if (!guest_.run(runs)) return;
    for (size_t i = 0; i < runs.size(); ++i) {
      if (!outcomes_.dependence(*base, runs[i]).any()) continue;
      std::erase_if(halves[i],
                    [&](uint32_t unit) { return std::ranges::count(unread_, unit) == 0; });
      narrow(index, halves[i]);
    }
  }

  void find_kept_bits() {
    for (const uint32_t unit : unread_) {
      if (find(EffectSort::write, unit) == nullptr || machine_.units[unit].piecewise) continue;
      std::vector<Run> runs;
      while (runs.size() < bases_.size()) runs.push_back(with_others(runs.size(), {&unit, 1}));
      if (!guest_.run(runs)) return;
      UnitBits bytes{};  // In which a bit is known to stay.
      for (size_t base = 0; base < bases_.size(); ++base) {
        const UnitBits kept = outcomes_.kept_bits(bases_[base], runs[base], unit);
        UnitBits more = bytes;
        for (size_t i = 0; i < kept.size(); ++i) more[i] |= kept[i] != 0 ? 1 : 0;
        if (std::exchange(bytes, more) != more)
          found_.push_back({{EffectSort::keep, unit, kept}, base, std::move(runs[base])});
      }
    }
  }

  // A clock or a random number differs from run to run, whatever was changed. So does a load that
  // takes no fault, once another run has opened its page. False if even the first run does.
  bool drop_unrepeated() {
    std::vector<Run> runs = {with_others(0, {})};
    for (const Found& found : found_)
      if (found.takes_change()) runs.insert(runs.end(), {with_others(found.base, {}), found.other});
    if (!guest_.run(runs)) return false;
    const auto repeats = [&](const Run& run, const Run& again) {
      return !outcomes_.dependence(run, again).any();
    };
    std::vector<Found> sure;
    const Run* next = runs.data() + 1;
    for (Found& found : found_) {
      const Run* own = found.takes_change() ? std::exchange(next, next + 2) : nullptr;
      if (own == nullptr || (repeats(bases_[found.base], own[0]) && repeats(found.other, own[1])))
        sure.push_back(std::move(found));
    }
    found_ = std::move(sure);
    return repeats(bases_[0], runs[0]);
  }

  Proof proof_of(const Found& found) const {
    const auto [sort, unit] = std::pair{found.effect.sort, found.effect.unit};
    const Run& run = bases_[found.base];
    std::vector<uint32_t> inputs;
    if (is_of_register(sort)) inputs.push_back(unit);
    for (const Found& each : found_)
      if (each.effect.sort == EffectSort::read && std::ranges::count(inputs, each.effect.unit) == 0)
        inputs.push_back(each.effect.unit);
    Dependence parts{.end = sort == EffectSort::branch};
    if (sort == EffectSort::keep || sort == EffectSort::write) parts.units = {unit};
    if (sort == EffectSort::read || sort == EffectSort::load)
      parts = outcomes_.dependence(run, found.other);
    Proof proof{outcomes_.values(run.before, inputs), outcomes_.text_of(run, parts)};
    if (!found.takes_change()) return proof;
    proof.change = sort == EffectSort::load ? "other bytes in memory"
                                            : outcomes_.values(found.other.before, {&unit, 1});
    proof.other_outcome = outcomes_.text_of(found.other, parts);
    return proof;
  }

  const Machine& machine_;
  GuestProcess& guest_;
  std::span<const Situation> situations_;
  Outcomes outcomes_;
  uint32_t memory_;  // It stands among the units, after the last.
  uint64_t next_;
  Status status_ = Status::not_emulated;  // If no run is complete.
  bool uses_addresses_ = false;
  std::vector<Run> bases_;  // The complete runs of situations as they are.
  std::vector<uint32_t> unread_;
  std::vector<Found> found_;
};

}  // namespace

Execution search_effects(const Machine& machine, GuestProcess& guest, const Encoding& bytes,
                         Depth depth) {
  const Code code = code_of(machine, bytes);
  if (machine.has_system_call(code)) return {Status::system_call};
  guest.begin_case(code);
  return EffectSearch(machine, guest, bytes).search(depth);
}

}  // namespace encfuzz
