#include "conformance/run/answer_counts.h"

#include "conformance/observe/answered.h"

namespace encfuzz {
namespace {

// The counts depend on no seed. A table that is lifted again moves them by less than this.
constexpr int64_t kPercentMissing = 10;

bool has_answer(const Tally::RowUse& use, size_t oracle, size_t answer) {
  return ((use.answered >> ((oracle * 8) + answer)) & 1) != 0;
}

std::string add_shortfall(Checker& checker, Report& report, uint32_t oracle, size_t answer,
                          int64_t recorded, int64_t count) {
  const Table& table = checker.target().table;
  std::vector<Difference> differences;
  for (RowId row = 0; row < table.rows.size(); ++row)
    if (!table.rows[row].has(Flag::pseudo) && !checker.target().is_left_out(row) &&
        !has_answer(report.rows[row], oracle, answer))
      differences.push_back({.sort = Sort::fewer_answers,
                             .oracle = oracle,
                             .place = {.name = std::string(kAnswerNames[answer])},
                             .expected = {.datum = Datum::of(recorded)},
                             .actual = {.datum = Datum::of(count)},
                             .relation = Relation::missing,
                             .opcode = table.rows[row].name,
                             .row = row});
  // The table has fewer rows than it had, and the oracle answers for them all.
  if (differences.empty()) return "";
  checker.check({});
  const Triaged& batch = checker.add(std::move(differences));
  for (size_t at = 0; at < batch.size(); ++at)
    report.add_difference(batch, at, checker.setup.grouping());
  Finding& finding = *report.find(batch.judgements.back().cause->id);
  finding.valid = true;
  return finding.id;
}

}  // namespace

void count_answers(Checker& checker, bool few_samples, Report& report) {
  const Setup& setup = checker.setup;
  const Target& target = checker.target();
  report.rows.resize(target.table.rows.size());
  for (size_t oracle = 0; oracle < std::min(setup.oracles.size(), sizeof(uint64_t)); ++oracle) {
    Verdict::Answered answered{.oracle = setup.oracles[oracle].series(),
                               .lacks = setup.oracles[oracle].lacked_features,
                               .without = setup.choices.without};
    const BaselineRun* before = setup.baseline.run_of(answered.oracle);
    // The earlier run may have had an answer for each row that only this one leaves out.
    int64_t excused = 0;
    for (RowId row = 0; row < target.left_out.size() && before != nullptr; ++row)
      if (target.is_left_out(row) && !target.is_parents(row) &&
          std::ranges::none_of(target.extensions_of(row), [&](const std::string& name) {
            return names_feature(before->without, name);
          }))
        ++excused;
    for (size_t answer = 0; answer < kAnswerNames.size(); ++answer) {
      if (static_cast<Answer>(answer) == Answer::effects &&
          !checker.observer.observations().has_effects())
        continue;
      // A wrapper around a plugin need not pass its detail on, and the run then says "not checked".
      if (static_cast<Answer>(answer) == Answer::detail && !setup.oracles[oracle].has_detail())
        continue;
      // On many rows an older assembler is asked only about random cases.
      if (static_cast<Answer>(answer) == Answer::assemble && few_samples) continue;
      const std::string name(kAnswerNames[answer]);
      const int64_t count = answered.rows[name] = std::ranges::count_if(
          report.rows, [&](const Tally::RowUse& use) { return has_answer(use, oracle, answer); });
      // The later answers mostly go with the first.
      if (before != nullptr && before->rows.contains(name) && answered.finding.empty() &&
          count * 100 < (before->rows.at(name) - excused) * (100 - kPercentMissing))
        answered.finding =
            add_shortfall(checker, report, oracle, answer, before->rows.at(name), count);
    }
    report.answered.push_back(std::move(answered));
  }
}

}  // namespace encfuzz
