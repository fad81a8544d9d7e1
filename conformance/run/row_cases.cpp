#include "conformance/run/row_cases.h"

#include <algorithm>
#include <unordered_set>

#include "conformance/run/line_cases.h"
#include "tables/io/text.h"
#include "tables/operand_sets.h"
#include "tables/scheme.h"

namespace encfuzz {
namespace {

constexpr uint64_t kSamplesPerBlockCase = 32;
constexpr uint64_t kSamplesPerVariant = 8;
constexpr uint64_t kLinesPerMnemonic = 16;
constexpr size_t kRandomCasesPerBlock = 4096;

struct Quota {
  uint64_t samples;
  uint64_t assembled;
};

Quota quota_of(const Target& target, RowId row, std::optional<uint64_t> samples) {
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

// Rows start an even spread at different places, so that between them they try each.
uint64_t spread_offset(const Target& target, RowId row) {
  return stable_hash(target.table.rows[row].name) >> 32;
}

// Whether element `i` of `size` is in an even spread of `count`.
bool is_in_spread(uint64_t i, uint64_t size, uint64_t count, uint64_t offset) {
  return (offset + i) * count % size < count;
}

template <typename Element>
void thin_out(std::vector<Element>& all, uint64_t count, uint64_t offset) {
  const uint64_t size = all.size();
  if (size <= count) return;
  size_t kept = 0;
  for (uint64_t i = 0; i < size; ++i)
    if (is_in_spread(i, size, count, offset)) std::swap(all[kept++], all[i]);
  all.resize(kept);
}

// The plain encoding, ending after each of its bytes but the last. And the first longer variation,
// without what makes it longer, such as a literal.
std::vector<Encoding> cuts_of(const Target& target, RowId row, std::span<const Word> variations) {
  const Encoding plain = target.plain_encoding(row);
  const unsigned length = target.decoder.decode(plain).length;
  std::vector<Encoding> cuts;
  for (unsigned size = 1; size < length; ++size) cuts.push_back(Encoding::of(plain.word, size));
  for (const Word& word : variations.first(length < target.max_length ? variations.size() : 0)) {
    const Encoding bytes = target.table.pack(word, target.max_length);
    if (const Instruction longer = target.decoder.decode(bytes);
        longer.row == row && longer.length > length) {
      cuts.push_back(Encoding::of(bytes.word, length));
      break;
    }
  }
  return cuts;
}

// The row's instruction after one to three others in a packet. Few such are valid.
Encoding packet_with(const Target& target, const Word& word, Random random) {
  Encoding packet;
  for (uint64_t others = 1 + (random.below(6) / 4) + (random.below(6) / 5); others > 0; --others) {
    const Word other =
        target.generator.sample(random.below(target.table.rows.size()), random.next(), 0);
    Encoding bytes =
        Encoding::of(other, target.decoder.decode(Encoding::of(other, target.max_length)).length);
    const Word joint{{static_cast<uint64_t>(target.profile.packet_joint)}};
    if (bytes.size < target.table.units.size) continue;
    for (const uint8_t bit : joint.positions())
      bytes.word = bytes.word.flipped(((bytes.size - target.table.units.size) * 8) + bit);
    packet = packet.followed_by(bytes);
  }
  return packet.followed_by(Encoding::of(word, target.max_length));
}

void for_each_line(const Observer& observer, RowId row, const CaseSink& sink) {
  const Target& target = observer.observations().target;
  const uint64_t offset = spread_offset(target, row);
  const Profile::Budget* budget = budget_of(target, row);
  EditedLines lines = lines_of_row(observer, row);
  std::unordered_set<std::string> written;
  std::vector<std::string> chosen;
  for (size_t edit = 0; edit < static_cast<size_t>(Edit::endless); ++edit) {
    std::vector<std::string>& some = lines.by_edit[edit];
    uint64_t share = target.profile.assembly.lines;
    // An assembler takes a hundred times as long over a mnemonic that it does not know.
    if (static_cast<Edit>(edit) == Edit::mnemonic)
      share = (share + (offset % kLinesPerMnemonic)) / kLinesPerMnemonic;
    if (static_cast<Edit>(edit) != Edit::essential) thin_out(some, share, offset);
    for (std::string& text : some)
      if (!text.empty() && written.insert(text).second) chosen.push_back(std::move(text));
  }
  if (budget != nullptr) thin_out(chosen, budget->assembled, offset);
  for (std::string& text : chosen)
    sink({.input = {.text = std::move(text)},
          .row = row,
          .whole_row = false,
          .seeded = false,
          .execute = false,
          .edition = kEditionOfLines});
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
  const Quota quota = quota_of(target, row, samples);
  const Scheme* scheme = target.table.scheme;
  const uint64_t offset = spread_offset(target, row);
  const auto bytes_of = [&](const Word& word) {
    return target.table.pack(word, target.max_length);
  };
  const auto case_of = [&](const Encoding& bytes, bool assemble, bool seeded) {
    return Case{.input = {.bytes = bytes},
                .row = row,
                .assemble = assemble,
                .whole_row = false,
                .seeded = seeded,
                .execute = false};
  };
  const auto emit = [&](const Word& word, bool assemble, bool seeded) {
    sink(case_of(bytes_of(word), assemble, seeded));
  };
  const auto emit_variant = [&](const Encoding& bytes, bool seeded) {
    sink(case_of(Encoding::of(bytes.word, target.max_length), true, seeded));
  };
  const auto emit_in_blocks = [&](const Word& word, bool seeded) {
    for (const Encoding& lead : target.profile.blocks) {
      Case each = case_of(lead.followed_by(bytes_of(word)), true, seeded);
      each.input.lead = lead.size;
      sink(std::move(each));
    }
  };

  std::vector<Word> variations;
  std::vector<Word> neighbours;
  std::vector<Word> combinations;
  std::vector<Encoding> variants;
  for (const Form& form : forms) {
    const Word base = generator.plain(row, form);
    sink({.input = {.bytes = bytes_of(base)}, .row = row, .seeded = false});
    emit_in_blocks(base, false);
    generator.boundaries(form, base, variations);
    generator.collisions(form, base, variations);
    generator.neighbours(form, base, neighbours);
    if (matches_any_glob(target.profile.named_numbers, target.table.rows[row].name))
      generator.combinations(form, base, combinations);
    if (scheme != nullptr) scheme->variants(base, offset, variants);
  }
  for (const Encoding& bytes : cuts_of(target, row, variations)) sink(case_of(bytes, false, false));
  for (const Encoding& bytes : variants) emit_variant(bytes, false);
  for (const Word& word : combinations) emit(word, true, false);
  thin_out(variations, target.profile.variations * forms.size(), offset);
  thin_out(neighbours, target.profile.variations * forms.size(), offset);

  // A tight budget goes mostly to an even spread of the variations. The spread must not depend on
  // `samples`, or a baseline would not hold for another number.
  const uint64_t usual = quota_of(target, row, std::nullopt).assembled;
  const uint64_t spread = std::min<uint64_t>(variations.size(), usual * 3 / 4);
  for (uint64_t i = 0; i < variations.size(); ++i)
    emit(variations[i], is_in_spread(i, variations.size(), spread, offset), false);
  const bool ample = usual >= spread + neighbours.size() + target.profile.samples;
  for (const Word& word : neighbours) emit(word, ample, false);
  // They are the default seed's first, which a baseline of a default run has seen in any case.
  for (int64_t index = 0; index < target.profile.fixed_samples; ++index) {
    Case each = case_of(bytes_of(generator.sample(row, 1, index)), false, false);
    each.execute = index < target.profile.executed;
    sink(std::move(each));
  }
  for (uint64_t index = 0; index < quota.samples; ++index) {
    const Word word = generator.sample(row, seed, index);
    emit(word, index < quota.assembled - spread, true);
    if (index % kSamplesPerBlockCase == 0) emit_in_blocks(word, true);
    if (target.profile.packet_joint != 0 && index % kSamplesPerVariant == 0)
      emit_variant(packet_with(target, word, Random(seed ^ offset, index)), true);
    if (Random random(seed ^ offset, index); scheme != nullptr && index % kSamplesPerVariant == 0)
      emit_variant(scheme->vary(scheme->pack(word), random), true);
  }
}

void for_each_case(Observer& observer, std::span<const RowId> rows, uint64_t seed,
                   std::optional<uint64_t> samples, const CaseSink& sink) {
  const Target& target = observer.observations().target;
  std::vector<Instruction> unencodable;
  for (const RowId row : rows) {
    for_each_row_case(target, row, seed, samples, sink);
    for_each_line(observer, row, sink);
    auto sets = unencodable_operand_sets(target.decoder, target.encoder, target.generator, row);
    if (budget_of(target, row) != nullptr && !sets.empty())
      sets = {sets[stable_hash(target.table.rows[row].name) % sets.size()]};
    unencodable.insert(unencodable.end(), sets.begin(), sets.end());
  }
  for (Case& text : observer.print_cases(unencodable)) sink(std::move(text));
}

void for_each_foreign_case(const Target& target, size_t generation, const CaseSink& sink) {
  const Generations& generations = target.generations;
  for (const Encoding& theirs : generations.encodings_of(generations.others()[generation]))
    if (const Encoding bytes = Encoding::of(theirs.word, target.max_length);
        !target.decoder.decode(bytes).valid())
      sink({.input = {.bytes = bytes},
            .assemble = false,
            .whole_row = false,
            .seeded = false,
            .execute = false,
            .edition = kEditionOfSiblings});
}

void for_each_random_case(const Target& target, uint64_t seed, uint64_t block,
                          const CaseSink& sink) {
  Random random(seed, block);
  for (size_t i = 0; i < kRandomCasesPerBlock; ++i) {
    // Under a scheme, random bytes seldom get past the shortest opcodes, and random words do.
    const Word word = random.word();
    sink({.input = {.bytes = i % 2 == 0 ? Encoding::of(word, target.max_length)
                                        : target.table.pack(word, target.max_length)},
          .assemble = target.profile.budgets.empty(),
          .whole_row = false,
          .execute = false});
  }
}

}  // namespace encfuzz
