#include "oracle/lift/lift.h"

#include <algorithm>
#include <array>
#include <set>

#include "oracle/lift/annotation.h"
#include "oracle/lift/discovery.h"
#include "oracle/lift/encoder_lift.h"
#include "oracle/lift/row_fit.h"
#include "oracle/lift/table_builder.h"
#include "oracle/lift/x86/lift.h"
#include "oracle/parallel.h"
#include "tables/generator.h"

namespace encfuzz {
namespace {

// Samples for each row in the passes over the whole table. The first is cheap, since it finds much.
constexpr std::array<uint64_t, 3> kPassSamples = {48, 384, 1024};
constexpr uint64_t kRefitSamples = 512;
constexpr unsigned kRefitsPerPass = 6;
constexpr unsigned kMaxRefits = 10;  // Of one row.
constexpr size_t kCluesPerRefit = 3;
constexpr size_t kKindredWords = 8;
constexpr size_t kRandomBatches = 64;
constexpr size_t kRandomBatchSize = 4096;

// A word on which the table and the oracle differ.
struct Miss {
  Observation seen;
  uint32_t claimed;  // The opcode that the table gave, or kNone.
};

class Lifter {
 public:
  Lifter(std::span<Prober> probers, const Table& description, const Profile& profile,
         const Wanted& wanted, const Progress& progress)
      : probers_(probers),
        description_(description),
        profile_(profile),
        wanted_(wanted),
        progress_(progress) {}

  Lifted run() {
    progress_("finding an encoding of each opcode");
    Discovery discovery = discover(probers_, description_, wanted_);
    std::set<uint32_t> opcodes;
    for (auto& [opcode, exemplars] : discovery.exemplars) {
      clues_[opcode].exemplars = std::move(exemplars);
      opcodes.insert(opcode);
    }
    fit(opcodes);

    std::vector<Miss> misses;
    for (const uint64_t samples : kPassSamples) {
      for (const auto& [opcode, forms] : drafts_) opcodes.insert(opcode);
      misses = verify(opcodes, samples, is_short() ? kRandomBatches * 8 : kRandomBatches);
      for (unsigned refit = 0; refit < kRefitsPerPass; ++refit) {
        opcodes = take_clues(misses);
        if (opcodes.empty()) break;
        fit(opcodes);
        misses = verify(opcodes, kRefitSamples, 0);
      }
    }
    const Decoder decoder(table_, Decoder::Search::list);
    std::erase_if(misses,
                  [&](const Miss& miss) { return is_misread(decoder, miss) || yields(miss); });
    for (const Miss& miss : misses)
      for (const uint32_t opcode : {miss.claimed, miss.seen.clean() ? miss.seen.opcode : kNone})
        if (const RowId row = row_of(opcode); row != kNoRow) table_.rows[row].partial = true;

    progress_("finding required features");
    annotate(probers_, description_, profile_, table_);
    std::vector<Omission> omissions = list_omissions(description_, table_, discovery.obstacles);
    return {std::move(table_), std::move(omissions)};
  }

 private:
  RowId row_of(uint32_t opcode) const {
    return opcode == kNone ? kNoRow : table_.row_index.find(description_.rows[opcode].name);
  }

  // Whether the oracle's encoder makes the word from the table's operands, and not from those that
  // its decoder gave. The table is then right, and `check` is to report the decoder.
  bool is_misread(const Decoder& decoder, const Miss& miss) const {
    Instruction ours;
    if (!miss.seen.clean() || miss.seen.opcode != miss.claimed ||
        !decoder.decode(miss.seen.word, profile_.max_length, ours))
      return false;
    Oracle& oracle = probers_[0].oracle();
    const std::span<Item> items = oracle.lane(0).first(2);
    ask_about(items[0], miss.claimed, {ours.operands.begin(), ours.operands.end()});
    ask_about(items[1], miss.claimed, miss.seen.operands);
    oracle.run(ENCFUZZ_ENCODE, items);
    const Word read = Word::of_size(ours.length) & ~table_.ignored_bits(table_.form_of(ours));
    const auto gives_word = [&](const Item& item) {
      return is_valid(item) && item.size == ours.length &&
             !((bytes_of(item).word ^ miss.seen.word) & read).any();
    };
    return gives_word(items[0]) && !gives_word(items[1]);
  }

  // Whether the word is of a row outside this lift, to which the row that claims it is to yield.
  bool yields(const Miss& miss) const {
    return miss.seen.clean() && !wanted_.opcodes[miss.seen.opcode] &&
           drafts_.contains(miss.claimed) &&
           std::ranges::any_of(drafts_.at(miss.claimed), &DraftForm::loose);
  }

  // Short instructions decode fast and rarely crash, so far more words can be tried on them.
  bool is_short() const { return profile_.max_length <= 4; }

  // Samples stay within what the table believes. Move some of them to where it may be wrong: any
  // ignored bits, and one fixed bit flipped.
  void disturb(const Decoder& decoder, uint64_t seed, std::span<Word> words) const {
    Random random(seed);
    Instruction ours;
    for (Word& word : words) {
      if (!decoder.decode(word, kMaxBytes, ours)) continue;
      const Form& form = table_.form_of(ours);
      word = word.with(table_.ignored_bits(form), random.word());
      if (form.mask.any() && random.one_in(3))
        word = word.flipped(random.pick(form.mask.positions()));
    }
  }

  // Words that keep only the fixed bits, to find the encodings that a guard excludes wrongly.
  static void add_wild_words(const Row& row, uint64_t seed, uint64_t count,
                             std::vector<Word>& words) {
    Random random(seed);
    for (uint64_t i = 0; i < count * 2; ++i) {
      const Form& form = random.pick(row.forms);
      words.push_back(random.word().with(form.mask & ~form.should_be, form.value));
      if (i % 2 == 0) words.back() = words.back().with(form.should_be, form.value);
    }
  }

  void fit(const std::set<uint32_t>& opcodes) {
    progress_(fmt::format("fitting {} opcodes", opcodes.size()));
    const std::vector<uint32_t> list(opcodes.begin(), opcodes.end());
    for (const uint32_t opcode : list) drafts_[opcode].clear();
    parallel_for(probers_.size(), list.size(), [&](size_t job, size_t i) {
      drafts_.at(list[i]) = fit_row(probers_[job], description_, clues_.at(list[i]));
    });
    std::erase_if(drafts_, [](const auto& draft) { return draft.second.empty(); });
    table_ = build_table(description_, drafts_, profile_.units);
  }

  // Tries fresh samples of these opcodes, random words, and every word that was ever missed.
  std::vector<Miss> verify(const std::set<uint32_t>& opcodes, uint64_t samples,
                           size_t random_batches) {
    progress_(fmt::format("verifying {} opcodes", opcodes.size()));
    const Decoder decoder(table_);
    const Generator generator(decoder);
    std::vector<uint32_t> opcode_of;
    opcode_of.reserve(table_.rows.size());
    for (const Row& row : table_.rows) opcode_of.push_back(description_.row_index.find(row.name));
    const std::vector<uint32_t> list(opcodes.begin(), opcodes.end());
    const std::vector<Word> earlier(missed_words_.begin(), missed_words_.end());
    const uint64_t seed = stable_hash("lift") + ++verifications_;

    std::vector<std::vector<Miss>> found(1 + list.size() + random_batches);
    const auto compare = [&](size_t job, std::span<const Word> words, std::vector<Miss>& misses) {
      Instruction ours;
      probers_[job].each(words, [&](const Word& word, const Item& item) {
        const uint32_t claimed =
            decoder.decode(word, profile_.max_length, ours) ? opcode_of[ours.row] : kNone;
        if (is_valid(item) && wanted_.opcodes[item.opcode]
                ? claimed != item.opcode || ours.length != item.length ||
                      !same_operands(ours.operands, operands_of(item))
                : claimed != kNone)
          misses.push_back({observe(word, item), claimed});
      });
    };
    parallel_for(probers_.size(), found.size(), [&](size_t job, size_t task) {
      std::vector<Word> words;
      if (task == 0) {
        words = earlier;
      } else if (task > list.size()) {
        Random random(seed, task);
        std::generate_n(std::back_inserter(words), kRandomBatchSize, [&] { return random.word(); });
      } else if (const RowId row = row_of(list[task - 1]); row != kNoRow) {
        generator.all(row, seed, samples, words);
        disturb(decoder, seed + task, std::span(words).last(samples * 3 / 4));
        if (is_short()) add_wild_words(table_.rows[row], seed + task, samples, words);
      }
      compare(job, words, found[task]);
    });
    const std::vector<Word> kindred = kindred_words(found);
    compare(0, kindred, found.emplace_back());
    return keep_a_few(found);
  }

  // A rare miss shows on some rows by luck, so try its operands on all that have the same fields.
  std::vector<Word> kindred_words(const std::vector<std::vector<Miss>>& found) const {
    std::map<uint32_t, std::vector<Word>> by_layout;
    for (const std::vector<Miss>& misses : found)
      for (const Miss& miss : std::span(misses).first(std::min(misses.size(), kCluesPerRefit)))
        if (const RowId row = row_of(miss.seen.clean() ? miss.seen.opcode : miss.claimed);
            row != kNoRow)
          if (std::vector<Word>& words = by_layout[table_.rows[row].forms[0].layout];
              words.size() < kKindredWords)
            words.push_back(miss.seen.word);
    std::vector<Word> kindred;
    for (const Row& row : table_.rows)
      if (const auto words = by_layout.find(row.forms[0].layout); words != by_layout.end())
        for (const Word& word : words->second)
          kindred.push_back(word.with(row.forms[0].mask, row.forms[0].value));
    return kindred;
  }

  // A few misses for each pair of opcodes, spread over those found.
  std::vector<Miss> keep_a_few(std::vector<std::vector<Miss>>& found) {
    std::map<std::pair<uint32_t, uint32_t>, std::vector<Miss*>> by_pair;
    for (std::vector<Miss>& misses : found)
      for (Miss& miss : misses)
        by_pair[{miss.seen.clean() ? miss.seen.opcode : kNone, miss.claimed}].push_back(&miss);
    std::vector<Miss> kept;
    for (const auto& [pair, misses] : by_pair) {
      const size_t count = std::min(misses.size(), kCluesPerRefit);
      for (size_t i = 0; i < count; ++i) {
        kept.push_back(std::move(*misses[i * misses.size() / count]));
        missed_words_.insert(kept.back().seen.word);
      }
    }
    return kept;
  }

  // Returns the opcodes that are worth fitting again.
  std::set<uint32_t> take_clues(const std::vector<Miss>& misses) {
    std::set<uint32_t> opcodes;
    std::map<uint32_t, size_t> exemplars;
    for (const Miss& miss : misses) {
      const uint32_t actual = miss.seen.clean() ? miss.seen.opcode : kNone;
      if (actual != kNone && wanted_.opcodes[actual] && exemplars[actual]++ < kCluesPerRefit) {
        clues_[actual].missed.push_back(miss.seen);
        opcodes.insert(actual);
      }
      if (miss.claimed != kNone) {
        clues_[miss.claimed].strays.push_back(miss.seen.word);
        opcodes.insert(miss.claimed);
      }
    }
    std::erase_if(opcodes, [&](uint32_t opcode) { return ++refits_[opcode] > kMaxRefits; });
    return opcodes;
  }

  std::span<Prober> probers_;
  const Table& description_;
  const Profile& profile_;
  const Wanted& wanted_;
  const Progress& progress_;
  std::map<uint32_t, Clues> clues_;
  std::map<uint32_t, unsigned> refits_;
  std::set<Word> missed_words_;
  Drafts drafts_;
  Table table_;
  uint64_t verifications_ = 0;
};

}  // namespace

Result<Specimen> Specimen::open(const Installation& installation, const Profile& profile,
                                const std::string& oracle, size_t jobs) {
  ENCFUZZ_TRY(config, installation.configure(oracle, profile));
  Specimen specimen;
  while (specimen.copies.size() < jobs) {
    ENCFUZZ_TRY(copy, open_isolated(config, installation.isolation));
    specimen.copies.push_back(std::move(copy));
  }
  ENCFUZZ_TRY(description, specimen.copies[0]->describe());
  if (description.rows.empty())
    return bad_input("cannot lift from {}: it does not describe its opcodes and operands",
                     specimen.copies[0]->name());
  specimen.description = std::make_unique<const Table>(std::move(description));
  for (const auto& copy : specimen.copies) {
    copy->expect(*specimen.description);
    specimen.probers.emplace_back(*copy, profile.max_length, specimen.description.get());
  }
  return specimen;
}

Result<> Specimen::health() const {
  for (const auto& copy : copies)
    if (const auto& failure = copy->failure()) return std::unexpected(*failure);
  return {};
}

Result<Lifted> lift_some(Specimen& specimen, const Profile& profile, const Wanted& wanted,
                         const Progress& progress) {
  const Oracle& first = *specimen.copies[0];
  Lifted lifted;
  if (!first.can(ENCFUZZ_DECODE)) {
    lifted = lift_from_encoder(specimen.copies, *specimen.description, profile);
  } else if (profile.scheme != nullptr) {
    // The bits of a scheme's word have known roles, so there is no need to search for them.
    lifted = x86::lift(specimen.probers, *specimen.description, profile, wanted.opcodes, progress);
  } else {
    lifted = Lifter(specimen.probers, *specimen.description, profile, wanted, progress).run();
  }
  ENCFUZZ_CHECK(specimen.health());
  if (profile.packet_joint != 0)
    lifted.omissions.push_back(
        {std::string(kPacketOpcode), "it is a packet of several instructions"});
  lifted.table.target = profile.name;
  lifted.table.origin = first.name();
  lifted.table.origin_version = first.version();
  return lifted;
}

Result<Lifted> lift(const Installation& installation, const Profile& profile,
                    const std::string& oracle, size_t jobs, const Progress& progress) {
  ENCFUZZ_TRY(specimen, Specimen::open(installation, profile, oracle, jobs));
  ENCFUZZ_TRY(lifted, lift_some(specimen, profile,
                                {std::vector(specimen.description->rows.size(), true)}, progress));
  if (lifted.table.rows.empty())
    return bad_input("{} gives no instruction for {}", lifted.table.origin, profile.name);
  return std::move(lifted);
}

std::string format_omissions(const Lifted& lifted) {
  std::string text = "opcode\treason\n";
  for (const Omission& omission : lifted.omissions)
    text += fmt::format("{}\t{}\n", omission.opcode, omission.reason);
  return text;
}

}  // namespace encfuzz
