#include "conformance/run/length_screen.h"

#include <algorithm>

namespace encfuzz {

bool can_screen(const Setup& setup) {
  return setup.oracles.size() >= 2 && setup.oracles.reference != kNone && setup.witnesses.empty();
}

void screen_lengths(Job& job, std::span<const Case> cases) {
  const Oracles& all = job.checker.setup.oracles;
  std::vector<Oracle*> oracles;
  oracles.reserve(all.size());
  for (size_t index = 0; index < all.size(); ++index) {
    Oracle* oracle = oracles.emplace_back(&job.checker.observer.inquiry(index).oracle);
    const std::span<Item> items = oracle->lane(kProbeLane).first(cases.size());
    for (size_t i = 0; i < cases.size(); ++i) ask_decode(items[i], cases[i].input.bytes, 0);
    oracle->run(ENCFUZZ_DECODE, items);
  }
  job.tally.rows.resize(job.checker.target().table.rows.size());
  constexpr KindSet checked = bit_of(Kind::crash) | bit_of(Kind::validity) | bit_of(Kind::length);
  std::vector<size_t> disputed;  // Pushed last, since a full job's checks would use the lane.
  for (size_t i = 0; i < cases.size(); ++i) {
    const Item& expected = oracles[all.reference]->lane(kProbeLane)[i];
    const bool valid = is_valid(expected);
    const auto agrees = [&](const auto& oracle) {
      const Item& item = oracle->lane(kProbeLane)[i];
      return valid ? is_valid(item) && item.length == expected.length
                   : item.status == ENCFUZZ_REFUSED;
    };
    if (!std::ranges::all_of(oracles, agrees)) {
      disputed.push_back(i);
      continue;
    }
    ++job.tally.cases;
    job.tally.compared |= low_bits(oracles.size());
    const RowId row = valid ? all[all.reference].row_of_opcode[expected.opcode] : kNoRow;
    if (row == kNoRow) continue;
    job.tally.rows[row].checked |= checked;
    job.tally.rows[row].compared |= low_bits(oracles.size());
    job.tally.rows[row].accepted |= low_bits(oracles.size());
  }
  for (const size_t i : disputed) job.push(cases[i]);
}

}  // namespace encfuzz
