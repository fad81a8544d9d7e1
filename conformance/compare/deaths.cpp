// crash: no oracle dies, hangs or breaks the plugin interface.
#include "conformance/compare/comparison.h"

namespace encfuzz {

void compare_deaths(const Observations& seen, size_t oracle, Comparison& out) {
  const Answers& answers = seen.answers[oracle];
  for (size_t i = 0; i < seen.cases.size(); ++i)
    if (answers.decoded[i].status != ENCFUZZ_NOT_CHECKED ||
        (!answers.encoded.empty() && answers.encoded[i].status != ENCFUZZ_NOT_CHECKED))
      out.ran(i, oracle, Kind::crash);
  for (const Death& death : answers.deaths) {
    Difference& difference = out.add(0, oracle, Sort::death);
    difference.index = death.index;
    difference.input = death.input;
    difference.stage = death.item.stage;
    difference.manner = static_cast<uint8_t>(manner_of(death.item));
    difference.message = death.item.message;
    difference.features = death.features;
    difference.expected.text = death.line;
    if (death.trigger != nullptr)
      difference.place.type = field_type(seen.target.table, *death.trigger);
    if (death.item.stage == ENCFUZZ_DECODE && death.item.lead == 0 &&
        seen.target.row_cut_to(bytes_of(death.item)) != kNoRow)
      difference.place.type = kCutShort;
    // Undefined behaviour ends in one signal or another by chance, so that is no part of the cause.
    difference.place.name =
        fmt::format("{} {} {}", kStageNames[difference.stage], kMannerNames[difference.manner],
                    manner_of(death.item) == Manner::broken_answer ? difference.message : "");
    if (death.index) out.ran(*death.index, oracle, Kind::crash);
  }
}

}  // namespace encfuzz
