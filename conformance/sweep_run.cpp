#include "conformance/sweep_run.h"

#include "conformance/jobs.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

constexpr uint64_t kBlockSize = 1 << 12;
constexpr uint64_t kBlocksPerRound = 128;  // For each job.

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
  Encoding bytes{.size = 4};
  if (!units.high_first && !units.big_endian) {
    bytes.word.limbs[0] = word;
    return bytes;
  }
  const unsigned size = units.high_first && word <= low_bits(units.size * 8) ? units.size : 4;
  for (unsigned byte = 0; byte < size; ++byte)
    bytes.word.bytes()[units.place(byte * 8, size) / 8] = word >> (byte * 8);
  return bytes;
}

Result<> sweep(const Target& target, Panel& panel, const SweepOptions& options, uint64_t done,
               Progress& progress, const SweepObserver& observe) {
  if (target.max_length > 4 || !target.has_encodings)
    return bad_input(
        "{} cannot be swept: its instructions do not fit in 32 bits; use `check` or `fuzz`",
        target.profile.name);
  const WordSet& words = options.words;
  const uint64_t blocks = options.shard.share_of((words.size() + kBlockSize - 1) / kBlockSize);
  Jobs jobs(target, panel,
            options.all_checks ? Checker::Scope::everything : Checker::Scope::decoding);
  while (done < blocks) {
    const uint64_t round = std::min(blocks - done, kBlocksPerRound * jobs.size());
    jobs.run(round, progress, [&](Job& job, size_t block) {
      std::vector<Case> cases(Checker::kBatchSize, {.whole_row = false});
      const uint64_t first = options.shard.task(done + block) * kBlockSize;
      const uint64_t end = std::min(first + kBlockSize, words.size());
      for (uint64_t next = first; next < end; next += cases.size()) {
        const size_t count = std::min<uint64_t>(cases.size(), end - next);
        for (size_t i = 0; i < count; ++i)
          cases[i].input.bytes = bytes_of_word(words.at(next + i), target.table.units);
        job.progress.add(job.checker.check(std::span(cases).first(count)));
      }
    });
    ENCFUZZ_CHECK(panel.health());
    done += round;
    ENCFUZZ_CHECK(observe(done, blocks));
  }
  return {};
}

Result<RunReport> finish_sweep(const Target& target, Panel& panel, Baseline baseline,
                               const SweepOptions& options, const Progress& progress) {
  Checker checker(target, panel, 0);
  baseline.identify(checker);
  RunReport report = conclude(checker, progress, baseline, {});
  std::erase_if(report.notices, [&](const std::string& notice) {
    return !options.all_checks && notice.starts_with("not checked, for want");
  });
  if (!options.all_checks)
    report.notices.emplace_back(
        "not checked without --all-checks: reencode, reassemble, descriptor, effects");
  ENCFUZZ_CHECK(panel.health());
  return report;
}

}  // namespace encfuzz
