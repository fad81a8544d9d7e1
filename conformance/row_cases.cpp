#include "conformance/row_cases.h"

#include <algorithm>

#include "tables/text.h"

namespace encfuzz {
namespace {

constexpr uint64_t kSamplesPerBlockCase = 32;

struct Allowance {
  uint64_t samples;
  uint64_t assembled;
};

Allowance allowance_of(const Target& target, RowId row, std::optional<uint64_t> samples) {
  const Profile& profile = target.profile;
  const Profile::Budget* budget = budget_of(target, row);
  const auto scaled = [&](int64_t amount) -> uint64_t {
    if (!samples) return amount;
    const auto share = static_cast<__uint128_t>(amount) * *samples;
    const uint64_t usual = std::max<int64_t>(profile.samples, 1);
    return (share + usual - 1) / usual;
  };
  const int64_t assembled = budget != nullptr ? budget->assembled : profile.assembled;
  // Fewer samples leave the assembler's budget alone, since it is mostly for the unseeded cases.
  return {scaled(budget != nullptr ? budget->samples : profile.samples),
          std::max<uint64_t>(assembled, scaled(assembled))};
}

}  // namespace

const Profile::Budget* budget_of(const Target& target, RowId row) {
  for (const Profile::Budget& budget : target.profile.budgets)
    if (matches_any_glob(budget.opcodes, target.table.rows[row].name)) return &budget;
  return nullptr;
}

void for_each_row_case(const Target& target, RowId row, uint64_t seed,
                       std::optional<uint64_t> samples, const CaseSink& sink) {
  const Generator& generator = target.generator;
  const std::vector<Form>& forms = target.table.rows[row].forms;
  if (forms.empty()) {
    sink({.row = row, .seeded = false});
    return;
  }
  const Allowance allowance = allowance_of(target, row, samples);
  const auto emit = [&](const Word& word, bool assemble, bool whole_row, bool seeded) {
    sink({{0, Encoding::of(word, target.max_length), {}}, row, assemble, whole_row, seeded});
  };
  const auto emit_in_blocks = [&](const Word& word, bool seeded) {
    for (const Encoding& lead : target.profile.blocks)
      sink({{lead.size, lead.followed_by(Encoding::of(word, target.max_length)), {}},
            row,
            true,
            false,
            seeded});
  };

  std::vector<Word> variations;
  std::vector<Word> neighbours;
  for (const Form& form : forms) {
    const Word base = generator.plain(row, form);
    emit(base, true, true, false);
    emit_in_blocks(base, false);
    generator.boundaries(form, base, variations);
    generator.collisions(form, base, variations);
    generator.neighbours(form, base, neighbours);
  }

  // A tight budget goes mostly to an even spread of the variations. Rows start it at different
  // places, so that between them they try each. The spread must not depend on `samples`, or a
  // baseline would not hold for another number.
  const uint64_t usual = allowance_of(target, row, std::nullopt).assembled;
  const uint64_t spread = std::min<uint64_t>(variations.size(), usual * 3 / 4);
  const uint64_t offset = stable_hash(target.table.rows[row].name) >> 32;
  for (uint64_t i = 0; i < variations.size(); ++i)
    emit(variations[i], (offset + i) * spread % variations.size() < spread, false, false);
  const bool ample = usual >= spread + neighbours.size() + target.profile.samples;
  for (const Word& word : neighbours) emit(word, ample, false, false);
  for (uint64_t index = 0; index < allowance.samples; ++index) {
    const Word word = generator.sample(row, seed, index);
    emit(word, index < allowance.assembled - spread, false, true);
    if (index % kSamplesPerBlockCase == 0) emit_in_blocks(word, true);
  }
}

void for_each_random_case(const Target& target, uint64_t seed, uint64_t block,
                          const CaseSink& sink) {
  Random random(seed, block);
  for (size_t i = 0; i < kRandomCasesPerBlock; ++i)
    sink({.input = {.bytes = Encoding::of(random.word(), target.max_length)},
          .assemble = target.profile.budgets.empty(),
          .whole_row = false});
}

}  // namespace encfuzz
