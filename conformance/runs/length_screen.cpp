#include "conformance/runs/length_screen.h"

#include <algorithm>

namespace encfuzz {

bool can_screen(const Panel& panel) {
  return panel.parties.size() >= 2 && panel.reference != kNone && panel.specifications.empty();
}

void screen_lengths(Job& job, std::span<const Case> cases) {
  const Panel& panel = job.checker.panel();
  const auto& oracles = panel.oracles[job.checker.job()];
  for (const auto& oracle : oracles) {
    const std::span<Item> items = oracle->lane(kProbeLane).first(cases.size());
    for (size_t i = 0; i < cases.size(); ++i) ask_decode(items[i], cases[i].input.bytes, 0);
    oracle->run(ENCFUZZ_DECODE, items);
  }
  constexpr KindSet checked = bit_of(Kind::crash) | bit_of(Kind::validity) | bit_of(Kind::length);
  std::vector<size_t> disputed;  // Pushed last, since a full job's checks would use the lane.
  for (size_t i = 0; i < cases.size(); ++i) {
    const Item& expected = oracles[panel.reference]->lane(kProbeLane)[i];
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
    ++job.progress.cases;
    job.progress.compared |= low_bits(oracles.size());
    const RowId row =
        valid ? panel.parties[panel.reference].row_of_opcode[expected.opcode] : kNoRow;
    if (row == kNoRow) continue;
    job.progress.checked[row] |= checked;
    job.progress.accepted[row] |= low_bits(oracles.size());
  }
  for (const size_t i : disputed) job.push(cases[i]);
}

}  // namespace encfuzz
