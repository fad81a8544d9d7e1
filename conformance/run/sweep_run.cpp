#include "conformance/run/sweep_run.h"

#include "conformance/run/forked_job.h"
#include "conformance/run/length_screen.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr uint64_t kBlockSize = 1 << 12;
constexpr uint64_t kBlocksPerRound = 256;  // For each job.
constexpr size_t kCachedBatchSize = 32;    // Few enough for the first-level cache.

}  // namespace

Result<WordSet> WordSet::of_range(std::string_view text) {
  const auto [from, to] = cut(text, ":");
  const int64_t first = parse_integer(trim(from)).value_or(-1);
  const int64_t last = parse_integer(trim(to)).value_or(-1);
  if (first < 0 || last < first || last > UINT32_MAX)
    return bad_input(
        "'{}' is not a range; write FIRST:LAST within 0:0xffffffff, with 0x before hex",
        printable(text, 60));
  return WordSet{.first = static_cast<uint64_t>(first), .last = static_cast<uint64_t>(last)};
}

Result<WordSet> WordSet::of_pattern(std::string_view text) {
  std::string bits(text);
  std::erase_if(bits, [](char c) { return c == ' ' || c == '_'; });
  if ((bits.size() != 16 && bits.size() != 32) ||
      bits.find_first_not_of("01.x") != std::string::npos)
    return bad_input("'{}' is not a pattern; write 16 or 32 of 0, 1 and . for any bit",
                     printable(text, 60));
  WordSet words{.open = 0};
  for (const char c : bits) {
    words.open = (words.open << 1) | (c == '0' || c == '1' ? 0 : 1);
    words.value = (words.value << 1) | (c == '1' ? 1 : 0);
  }
  words.last = low_bits(std::popcount(words.open));
  return words;
}

uint32_t WordSet::at(uint64_t index) const {
  uint64_t rest = first + index;
  if (open == UINT32_MAX) return rest;
  uint32_t word = value;
  for (uint32_t places = open; places != 0; places &= places - 1, rest >>= 1)
    if ((rest & 1) != 0) word |= places & -places;
  return word;
}

Encoding bytes_of_word(uint32_t word, const Units& units) {
  if (!units.high_first && !units.big_endian) return {4, {{word}}};
  uint64_t bytes = 0;
  const unsigned size = units.high_first && word <= low_bits(units.size * 8) ? units.size : 4;
  for (unsigned bit = 0; bit < size * 8; bit += 8)
    bytes |= uint64_t{(word >> bit) & 0xff} << units.place(bit, size);
  return {4, {{bytes}}};
}

void fill_cases(const Target& target, const SweepOptions& options, uint64_t first,
                std::span<Case> cases) {
  const WordSet& words = options.words;
  if (words.random) {
    for (Case& each : cases)
      each.input.bytes = Encoding::of(Random(options.seed, first++).word(), target.max_length);
    return;
  }
  uint32_t word = words.at(first);
  for (Case& each : cases) {
    each.input.bytes = bytes_of_word(word, target.table.units);
    word = (((word | ~words.open) + 1) & words.open) | words.value;
  }
}

Result<> sweep(Setup& setup, const SweepOptions& options, const TallyCodec& codec, uint64_t done,
               Tally& tally, const SweepProgress& on_progress) {
  const Target& target = *setup.target;
  const WordSet& words = options.words;
  if (!target.has_encodings)
    return bad_input("{} cannot be swept: it has no encodings", target.profile.name);
  if (target.max_length > 4 && !words.random)
    return bad_input(
        "{} cannot be swept: its instructions do not fit in 32 bits; use --random, `check` or "
        "`fuzz`",
        target.profile.name);
  const uint64_t blocks = options.shard.share_of((words.size() + kBlockSize - 1) / kBlockSize);
  const bool screens = options.scope == Scope::lengths && can_screen(setup);
  const auto sweep_block = [&](Job& job, uint64_t block, size_t batch_size) {
    std::vector<Case> cases(batch_size, {.whole_row = false, .execute = false});
    const uint64_t first = options.shard.task(block) * kBlockSize;
    const uint64_t end = std::min(first + kBlockSize, words.size());
    for (uint64_t next = first; next < end; next += batch_size) {
      const std::span batch = std::span(cases).first(std::min<uint64_t>(batch_size, end - next));
      fill_cases(target, options, next, batch);
      screens ? screen_lengths(job, batch) : job.check(batch);
    }
  };
  Jobs jobs(setup, options.scope);
  std::vector<ForkedJob> forks(jobs.size());
  while (done < blocks) {
    const uint64_t round = std::min(blocks - done, kBlocksPerRound * jobs.size());
    const size_t shares = std::min<uint64_t>(round, forks.size());
    for (ForkedJob& fork : std::span(forks).first(setup.fits_one_process() ? shares : 0))
      fork.start(setup, options.scope, codec,
                 [&](Job& job, uint64_t block) { sweep_block(job, block, kCachedBatchSize); });
    std::vector<Result<bool>> forked(shares);
    jobs.run(shares, tally, [&](Job& job, size_t share) {
      const ForkedJob::Tasks tasks{done + share, done + round, shares};
      forked[share] = forks[share].run(tasks, job);
      if (forked[share].value_or(true)) return;
      for (uint64_t block = tasks.first; block < tasks.end; block += tasks.step)
        sweep_block(job, block, Checker::kBatchSize);
    });
    for (const Result<bool>& outcome : forked) ENCFUZZ_CHECK(outcome);
    ENCFUZZ_CHECK(setup.health());
    done += round;
    ENCFUZZ_CHECK(on_progress(done, blocks));
  }
  return {};
}

Result<Report> finish_sweep(Setup& setup, const SweepOptions& options, Tally tally,
                            const std::string& older_grouping) {
  Checker checker(setup);
  ENCFUZZ_TRY(report, conclude(checker, std::move(tally),
                               {.seed = options.seed, .older_grouping = older_grouping}));
  report.gaps.scope = options.scope;
  report.gaps.agreed_inputs = options.scope == Scope::lengths && can_screen(setup);
  return std::move(report);
}

}  // namespace encfuzz
