#include "fuzzers/harness.h"

#include <algorithm>

#include "conformance/report/finding_json.h"
#include "conformance/report/summary.h"
#include "conformance/report/wording.h"
#include "conformance/run/reproduction.h"
#include "fuzzers/drawing.h"
#include "fuzzers/feedback.h"
#include "fuzzers/seeds.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {

constexpr uint64_t kCasesPerExecution = 256;

Result<HarnessOptions> HarnessOptions::parse(std::span<char* const> arguments) {
  HarnessOptions options;
  options.in_process = !kNeedsWorkers;
  options.may_lack_feature = true;
  // OSS-Fuzz passes none of ours, so a copy named PROGRAM__TARGET knows its target.
  const std::string program = std::filesystem::path(arguments[0]).filename();
  options.target = cut(program, "__").second;
  for (const std::string_view argument : arguments.subspan(1)) {
    const auto [name, value] = cut(argument, "=");
    // OSS-Fuzz puts a bare `--` before libFuzzer's flags. It ends nothing, here or in libFuzzer.
    if (!name.starts_with("--") || argument == "--") continue;
    if (name == "--target") {
      options.target = value;
    } else if (name == "--oracle") {
      options.choices.oracles.emplace_back(value);
    } else if (name == "--since") {
      options.choices.since = value;
      options.in_process = false;
    } else if (name == "--table") {
      options.choices.table = value;
    } else if (name == "--rules") {
      options.choices.rules.emplace_back(value);
    } else if (name == "--features") {
      options.choices.features = value;
    } else if (name == "--without") {
      options.choices.without.emplace_back(value);
    } else if (name == "--baseline" || name == "--also-baseline") {
      options.baseline.file = value;
      options.baseline.with_corpus = name != "--baseline";
    } else if (name == "--keep-going") {
      options.keep_going = value;
    } else if (name == "--write-seeds") {
      options.seeds = value;
    } else if (name == "--findings") {
      options.findings = value;
    } else if (name == "--load-time" && parse_integer(value)) {
      options.load_time.emplace(parse_integer(value).value_or(0));
    } else if (name == "--stats") {
      options.stats = value;
    } else if (argument == "--no-baseline") {
      options.baseline.none = true;
    } else if (argument == "--isolate") {
      options.in_process = false;
    } else {
      return bad_input(
          "unknown option {}; this program has --target=, --oracle=, --since=, --table=, "
          "--rules=, --without=, --features=, --baseline=, --also-baseline=, --no-baseline, "
          "--isolate, "
          "--keep-going=, --write-seeds= and --stats=",
          printable(argument, 60));
    }
  }
  if (options.target.empty()) return bad_input("name a target with --target=NAME");
  return options;
}

Result<std::unique_ptr<Harness>> Harness::open(const HarnessOptions& options) {
  // A campaign keeps it in a process group of its own, where nothing else would end it.
  if (!options.findings.empty()) Process::end_with_parent();
  const Installation installation = Installation::beside_program();
  ENCFUZZ_TRY(setup, Setup::open(installation, options));
  if (!options.seeds.empty()) ENCFUZZ_CHECK(write_seeds(installation, setup, options.seeds));
  const bool crashes =
      std::ranges::any_of(setup.baseline.entries(), [](const BaselineEntry& entry) {
        return entry.kind == Kind::crash && !is_emulator_series(entry.oracle);
      });
  if (options.in_process && (crashes || !setup.fits_one_process())) {
    fmt::print(stderr, "encfuzz: {}, so the oracles run in workers\n",
               crashes ? "the baseline has crashes"
                       : "two are builds of one library, or one is instrumented");
    HarnessOptions isolated = options;
    isolated.in_process = false;
    return open(isolated);
  }
  return std::unique_ptr<Harness>(new Harness(options, std::move(setup)));
}

Harness::Harness(HarnessOptions options, Setup setup)
    : options_(std::move(options)),
      setup_(std::move(setup)),
      checker_(setup_),
      decoding_(setup_, 0, Scope::decoding),
      screen_(*setup_.target),
      exercised_(setup_.target->table.rows.size()) {
  identify_baseline(checker_, false);
  for (const auto& oracle : setup_.oracles.copies[0]) watch_coverage(oracle->coverage());
}

std::string Harness::draw_text(Random& random) {
  if (texts_.empty()) {
    const size_t reference = setup_.oracles.reference;
    Questions decodes(checker_.observer.inquiry(reference == kNone ? 0 : reference).oracle,
                      kProbeLane);
    while (decodes.size() < kRecordsPerInput)
      ask_decode(decodes.add(0), draw_encoding(target(), random), ENCFUZZ_WANT_TEXT);
    decodes.ask(ENCFUZZ_DECODE, [&](size_t, const Item& item) {
      texts_.push_back(is_valid(item) ? printable(item.text, ENCFUZZ_MAX_TEXT) : "");
    });
  }
  std::string text = std::move(texts_.back());
  texts_.pop_back();
  return text;
}

Result<bool> Harness::handle(Finding finding) {
  word_finding(finding, setup_.participants);
  fmt::print(stderr, "encfuzz: a new fault on {}\n{}", options_.target, format_finding(finding));
  if (options_.keep_going.empty()) return false;
  saved_.insert(finding.id);
  const std::filesystem::path file = options_.keep_going / finding.id;
  if (std::error_code error; std::filesystem::exists(file, error)) return true;
  ENCFUZZ_CHECK(write_file(file, format_saved(minimise(checker_, finding.input(), finding.id))));
  return true;
}

Result<> Harness::write_results() {
  next_stats_ = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  // The counts are only for show, and a run is worth more than they are.
  if (!options_.stats.empty()) std::ignore = write_file(options_.stats, format_stats());
  if (options_.findings.empty()) return {};
  for (size_t oracle = 0; oracle < setup_.oracles.size(); ++oracle)
    found_.unreported_deaths[setup_.oracles[oracle].label] +=
        checker_.observer.take_unreported_deaths(oracle);
  return write_file(options_.findings, dump(to_json(found_)));
}

void Harness::count(const Triaged& batch) {
  const Observations& seen = batch.seen;
  cases_ += seen.cases.size();
  for (size_t i = 0; i < seen.cases.size(); ++i) {
    if (seen.ours[i].valid() && batch.comparison.checked_at(i) != 0)
      exercised_[seen.ours[i].row] = true;
    if (const Item& item = seen.decoded(0, i); is_decoded(item))
      mnemonics_.insert(stable_hash({item.text, std::strcspn(item.text, " \t")}));
  }
}

Result<bool> Harness::check(Checker& checker, std::span<const Case> cases) {
  if (cases.empty()) return true;
  const Triaged& batch = checker.check(cases);
  ENCFUZZ_CHECK(setup_.health());
  give_feedback(batch);
  count(batch);

  Tally news;
  Tally others;
  for (size_t at = 0; at < batch.size(); ++at) {
    const Judgement& judgement = batch.judgements[at];
    if (is_fault(judgement.grade) && !judgement.known && !saved_.contains(judgement.cause->id)) {
      news.add_difference(batch, at, setup_.grouping());
    } else if (!options_.findings.empty() && found_.find(judgement.cause->id) == nullptr) {
      others.add_difference(batch, at, setup_.grouping());
    }
  }
  found_.merge(news);
  found_.merge(others);
  if (!news.findings.empty() || std::chrono::steady_clock::now() > next_stats_)
    ENCFUZZ_CHECK(write_results());
  for (const Finding& finding : news.findings) {
    ENCFUZZ_TRY(carry_on, handle(finding));
    if (!carry_on) return false;
  }
  return true;
}

Result<bool> Harness::test(std::string_view data) {
  if (!is_mutating_ && options_.load_time &&
      std::chrono::steady_clock::now() > start_ + *options_.load_time)
    return true;
  std::vector<Case> cases = cases_of(checker_, parse_records(data));
  // An input of one case is a saved one, or one that is being minimised.
  const bool is_saved = cases.size() == 1;
  const bool screens = !is_saved && (is_mutating_ || options_.load_time);
  std::vector<Case> picked;
  std::vector<Case> passed;
  passed.reserve(cases.size());
  for (Case& each : cases) {
    const Word& word = each.input.bytes.word;
    each.execute = is_saved || Random(word.limbs[0], word.limbs[1]).one_in(kCasesPerExecution);
    (screen_.picks(each) || !screens ? picked : passed).push_back(std::move(each));
  }
  ENCFUZZ_TRY(carry_on, check(checker_, picked));
  return carry_on ? check(decoding_, passed) : false;
}

std::string Harness::format_stats() const {
  return fmt::format("{} cases, {} of {} instructions, {} mnemonics\n", cases_,
                     std::ranges::count(exercised_, true), exercised_.size(), mnemonics_.size());
}

}  // namespace encfuzz
