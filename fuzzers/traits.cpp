#include "fuzzers/traits.h"

namespace encfuzz {

std::vector<CaseTrait> traits_of(const Triaged& batch) {
  constexpr size_t row_numbers = kTraitNumbers / 2;
  const Observations& seen = batch.seen;
  const Table& table = seen.target.table;
  std::vector<CaseTrait> traits;
  traits.reserve(seen.cases.size() * 8);
  const auto add = [&](size_t index, uint64_t kind, uint64_t value) {
    traits.emplace_back(index,
                        row_numbers + Random(kind, value).below(kTraitNumbers - row_numbers));
  };
  for (size_t i = 0; i < seen.cases.size(); ++i) {
    const Input& input = seen.cases[i].input;
    uint64_t verdicts = batch.comparison.checked_at(i);
    for (size_t oracle = 0; oracle < seen.oracles.size(); ++oracle)
      verdicts = (verdicts * 8) + (input.text.empty() || seen.answers[oracle].assembled.empty()
                                       ? seen.decoded(oracle, i).status
                                       : seen.answers[oracle].assembled[i].status);
    add(i, 0, verdicts);
    if (!input.text.empty())
      add(i, verdicts, stable_hash(input.text.substr(0, input.text.find_first_of(" ."))));

    const Instruction& ours = seen.ours[i];
    // The screen picks the first case of each of these for every check.
    if (!ours.valid() || seen.scope != Scope::everything) continue;
    traits.emplace_back(i, ours.row % row_numbers);
    const Word word = table.unpack(input.bytes).value_or(Word{});
    for (const Field& field : table.layout_of(table.form_of(ours)).fields)
      if (field.bits.width() > 0)
        add(i, (uint64_t{field.type} << 16) + field.bits.positions()[0] + 1,
            value_class(table.types[field.type], field.bits.get(word)));
  }
  for (size_t at = 0; at < batch.size() && !seen.cases.empty(); ++at)
    add(batch[at].index.value_or(0), 1, stable_hash(batch.judgements[at].cause->id));
  return traits;
}

}  // namespace encfuzz
