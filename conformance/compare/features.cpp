// feature: decoder, assembler and table require the same features.
#include <algorithm>

#include "conformance/compare/comparison.h"

namespace encfuzz {
namespace {

bool is_yes_or_no(uint8_t status) { return status >= ENCFUZZ_VALID && status <= ENCFUZZ_REFUSED; }

void compare_trial(const Observations& seen, size_t oracle, const FeatureTrial& trial,
                   Comparison& out) {
  using Step = FeatureTrial::Step;
  const std::vector<Step>& steps = trial.steps;
  const auto add = [&](size_t step, Sort sort) {
    Difference& difference = out.add(trial.index, oracle, sort);
    difference.expected = difference.actual = side_of(seen.decoded(oracle, trial.index));
    difference.features = steps[step].switches;
    difference.relation = step == 0 ? Relation::extra : Relation::missing;
    if (step > 0) difference.place.type = trial.varied[step - 1];
    if (sort != Sort::assembler_needs_more) return;
    difference.message = steps[0].assembled.message;
    difference.place.name = difference.message;
  };
  if (!std::ranges::all_of(steps, is_yes_or_no, &Step::decoded)) return;
  if (!steps[0].same_opcode) {
    out.ran(trial.index, oracle, Kind::feature);
    return add(0, Sort::decoder_needs_more);
  }
  // A row names the features that it needs to decode cleanly.
  for (size_t i = 1; i < steps.size(); ++i)
    if (steps[i].same_opcode && steps[i].decoded == ENCFUZZ_VALID) add(i, Sort::decoder_needs_less);

  if (!trial.assembles || !std::ranges::all_of(steps, [](const Step& step) {
        return is_yes_or_no(step.assembled.status);
      }))
    return;
  out.ran(trial.index, oracle, Kind::feature);
  if (steps[0].assembled.is_refusal()) add(0, Sort::assembler_needs_more);
  for (size_t i = 1; i < steps.size(); ++i)
    if (steps[i].decoded == ENCFUZZ_REFUSED && steps[i].assembled.is_valid() &&
        steps[i].assembled.bytes == seen.consumed(oracle, trial.index))
      add(i, Sort::assembler_needs_less);
}

}  // namespace

void compare_features(const Observations& seen, size_t oracle, Comparison& out) {
  for (const FeatureTrial& trial : seen.answers[oracle].features)
    compare_trial(seen, oracle, trial, out);
}

}  // namespace encfuzz
