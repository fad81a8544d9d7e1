#include "fuzzers/campaign.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <functional>

#include "conformance/report/finding_json.h"
#include "conformance/report/output_folder.h"
#include "conformance/report/wording.h"
#include "conformance/run/saved_input.h"
#include "conformance/run/vectors/seeds.h"
#include "fuzzers/children.h"
#include "fuzzers/corpus_replay.h"
#include "fuzzers/seeds.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using std::chrono::seconds;

constexpr std::array<std::string_view, 3> kFuzzTargets = {"encodings", "text", "operands"};
struct Turn {
  std::string_view kind;
  int64_t eighths;  // Of all jobs' time.
};
// The first reaches every check but those of lines, and most cases by far.
constexpr std::array<Turn, 4> kTurns = {
    {{kFuzzTargets[0], 4}, {kFuzzTargets[1], 1}, {kFuzzTargets[2], 1}, {kFuzzTargets[0], 2}}};
constexpr int kTurnPerLoad = 5;  // A turn is this many times as long as it may spend on the corpus.
// A job changes its fuzz target after a few of these, and the new process has fresh memory.
constexpr seconds kMaxEighth{30};
constexpr size_t kRoom = 1 << 16;  // A disk with less is full.

// libFuzzer names a file by its hash.
bool is_libfuzzers(const fs::path& file) {
  const std::string name = file.filename();
  return name.size() == 40 && name.find_first_not_of("0123456789abcdef") == std::string::npos;
}

class Campaign {
 public:
  Campaign(const Installation& installation, const CampaignOptions& options)
      : installation_(installation),
        options_(options),
        work_(options.out / fmt::format("work-{}", getpid())) {}

  Result<Report> run(Checker& checker, Setup& setup) {
    // Minimising a corpus removes files that another campaign would be reading, or had just found.
    ENCFUZZ_CHECK(make_folder(corpus(kFuzzTargets[0])));
    const FolderLock lock(corpus(kFuzzTargets[0]));
    if (!lock.take())
      return bad_setup(
          "another run is fuzzing {} in {}; wait for it, or give this one its own --out and "
          "--corpus",
          options_.setup.target, options_.corpus.string());
    // First, because a run that is refused must leave the earlier one's faults where they are.
    ENCFUZZ_CHECK(write_seeds(options_.seed_files, checker.observer, corpus(kFuzzTargets[0])));
    ENCFUZZ_CHECK(clear_earlier_campaigns(options_.out, corpus(kFuzzTargets[0])));
    ENCFUZZ_CHECK(make_folder(work_));
    const FolderLock in_use(work_);
    in_use.wait();
    ENCFUZZ_CHECK(prepare());
    ENCFUZZ_CHECK(write_seeds(installation_, setup, corpus(kFuzzTargets[0])));
    ENCFUZZ_CHECK(fuzz());
    ENCFUZZ_CHECK(check_room());
    options_.on_status("replaying the corpus");
    ENCFUZZ_TRY(tally, replay(checker));
    tally.cases = count_cases();
    for (size_t oracle = 0; oracle < setup.oracles.size(); ++oracle)
      if (const std::span edges = setup.oracles.copies[0][oracle]->coverage(); !edges.empty())
        options_.on_coverage(setup.oracles[oracle].label,
                             edges.size() - std::ranges::count(edges, 0), edges.size());
    ENCFUZZ_TRY(report,
                conclude(checker, std::move(tally),
                         {.seed = options_.seed, .rows = all_rows(checker.target().table)}));
    word_report(setup, report);
    ENCFUZZ_CHECK(save_missing_faults(report));
    std::error_code error;
    fs::remove_all(work_, error);
    return std::move(report);
  }

 private:
  fs::path corpus(std::string_view kind) const {
    return options_.corpus / fmt::format("{}-{}", options_.setup.target, kind);
  }
  fs::path program(std::string_view kind) const {
    return installation_.programs / fmt::format("encfuzz-fuzz-{}", kind);
  }
  fs::path log(size_t slot) const { return work_ / fmt::format("{}.log", slot); }
  fs::path faults() const { return options_.out / "faults"; }

  Result<> prepare() const {
    for (const std::string_view kind : kFuzzTargets) {
      std::error_code error;
      if (!fs::exists(program(kind), error))
        return bad_setup("{} is missing; build with clang and libFuzzer", program(kind).string());
      for (const fs::path& folder : {corpus(kind), faults(), work_ / "stats", work_ / "findings"})
        ENCFUZZ_CHECK(make_folder(folder));
    }
    return {};
  }

  // libFuzzer says nothing when it cannot write a file.
  Result<> check_room() const { return write_file(work_ / "room", std::string(kRoom, '\0')); }

  Result<> explain_failure(const Children::Exit& exit) const {
    ENCFUZZ_CHECK(check_room());
    return bad_setup("a fuzz target {}; the corpus and the faults are kept, and its log is {}",
                     exit.failure, log(exit.slot).string());
  }

  std::vector<std::string> command(std::string_view kind) const {
    std::vector<std::string> words = {
        program(kind),
        "--target=" + options_.setup.target,
        "--isolate",
        "--keep-going=" + faults().string(),
        fmt::format("--findings={}/findings/{}", work_.string(), turns_),
        "-artifact_prefix=" + work_.string() + "/"};
    for (const std::string& oracle : options_.setup.choices.oracles)
      words.push_back("--oracle=" + oracle);
    if (!options_.setup.choices.since.empty())
      words.push_back("--since=" + options_.setup.choices.since);
    if (!options_.setup.choices.table.empty())
      words.push_back("--table=" + options_.setup.choices.table.string());
    if (options_.setup.baseline.none) words.emplace_back("--no-baseline");
    if (!options_.setup.baseline.file.empty())
      words.push_back((options_.setup.baseline.with_corpus ? "--also-baseline=" : "--baseline=") +
                      options_.setup.baseline.file.string());
    for (const std::string& file : options_.setup.choices.rules) words.push_back("--rules=" + file);
    if (!options_.setup.choices.features.empty())
      words.push_back("--features=" + options_.setup.choices.features);
    for (const std::string& glob : options_.setup.choices.without)
      words.push_back("--without=" + glob);
    return words;
  }

  Result<> start_turn(Children& children, size_t slot, Clock::time_point end) {
    const auto [kind, eighths] = kTurns[turns_ % kTurns.size()];
    const seconds share =
        std::clamp(options_.time * static_cast<int64_t>(options_.jobs) * eighths / 8, seconds(1),
                   kMaxEighth * eighths);
    const seconds length = std::min(share, std::chrono::ceil<seconds>(end - Clock::now()));
    if (length <= seconds(0) || children.interrupted()) return {};
    std::vector<std::string> words = command(kind);
    words.insert(
        words.end(),
        {fmt::format("--stats={}/stats/{}", work_.string(), turns_),
         fmt::format("-seed={}", (Random(options_.seed, turns_).next() >> 33) + 1),
         fmt::format("--load-time={}", std::chrono::milliseconds(length).count() / kTurnPerLoad),
         // So that each turn begins with another part of a large corpus.
         "-prefer_small=0", "-reload=0", fmt::format("-max_total_time={}", length.count()),
         fs::absolute(corpus(kind))});
    ++turns_;
    return children.start(slot, std::move(words), log(slot));
  }

  Result<> fuzz() {
    Children children;
    const Clock::time_point end = Clock::now() + options_.time;
    for (size_t slot = 0; slot < options_.jobs; ++slot)
      ENCFUZZ_CHECK(start_turn(children, slot, end));
    while (children.any()) {
      options_.on_status(
          fmt::format("{} s left, {} cases, {} faults saved",
                      std::max(seconds(0), std::chrono::ceil<seconds>(end - Clock::now())).count(),
                      count_cases(), files_in(faults()).size()));
      const auto exit = children.wait();
      if (!exit) continue;
      if (!exit->failure.empty() && !children.interrupted()) return explain_failure(*exit);
      ENCFUZZ_CHECK(start_turn(children, exit->slot, end));
    }
    return {};
  }

  uint64_t count_cases() const {
    uint64_t cases = 0;
    for (const fs::path& file : files_in(work_ / "stats"))
      cases += parse_integer(cut(read_file(file).value_or(""), " ").first).value_or(0);
    return cases;
  }

  // The corpus has an input for each instruction and each shape of mismatch that was met.
  Result<Tally> replay(Checker& checker) const {
    CorpusReplay replay(checker);
    for (const std::string_view kind : kFuzzTargets) {
      std::vector<fs::path> files = files_in(corpus(kind));
      std::ranges::stable_partition(files, std::not_fn(is_libfuzzers));
      ENCFUZZ_TRY(needless, replay.check_corpus(files));
      // An oracle that no longer answers would make every file seem needless.
      ENCFUZZ_CHECK(checker.setup.health());
      std::error_code error;
      for (const fs::path& file : needless)
        if (is_libfuzzers(file)) fs::remove(file, error);
    }
    for (const fs::path& file : files_in(faults())) ENCFUZZ_CHECK(replay.check_in_full(file));
    Tally tally = replay.take_tally();
    // What a fuzz target saw need not show again.
    for (const fs::path& file : files_in(work_ / "findings")) {
      ENCFUZZ_TRY(json, read_json(file));
      ENCFUZZ_TRY(seen, reading(file, "a tally", [&]() -> Result<Tally> {
                    return tally_of(json, &checker.setup.participants);
                  }));
      tally.merge(seen);
    }
    return tally;
  }

  // A signal may end a fuzz target before it has saved one, or met it.
  Result<> save_missing_faults(const Report& report) const {
    for (const Finding& finding : report.findings) {
      if (std::error_code error;
          is_fault(finding.grade) && !finding.known && !fs::exists(faults() / finding.id, error))
        ENCFUZZ_CHECK(write_file(faults() / finding.id, format_saved(finding.input())));
    }
    return {};
  }

  const Installation& installation_;
  const CampaignOptions& options_;
  fs::path work_;
  size_t turns_ = 0;
};

}  // namespace

Result<Report> run_campaign(const Installation& installation, const CampaignOptions& options) {
  SetupOptions single = options.setup;
  single.jobs = 1;
  ENCFUZZ_TRY(setup, Setup::open(installation, single));
  if (!setup.target->has_encodings)
    return bad_input("{} cannot be fuzzed: its table has no encodings; use `check`",
                     options.setup.target);
  Checker checker(setup);
  return Campaign(installation, options).run(checker, setup);
}

}  // namespace encfuzz
