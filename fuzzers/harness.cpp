#include "fuzzers/harness.h"

#include <algorithm>
#include <cstdlib>

#include "conformance/report/finding_json.h"
#include "conformance/report/summary.h"
#include "conformance/report/wording.h"
#include "conformance/run/reproduction.h"
#include "fuzzers/feedback.h"
#include "fuzzers/seeds.h"
#include "tables/format/value_text.h"
#include "tables/hex.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {

constexpr uint64_t kCasesPerExecution = 256;

Result<HarnessOptions> HarnessOptions::parse(std::span<char* const> arguments) {
  HarnessOptions options;
  options.in_process = true;
  options.may_lack_feature = true;
  // OSS-Fuzz passes none of ours, so a copy named PROGRAM__TARGET knows its target.
  const std::string program = std::filesystem::path(arguments[0]).filename();
  options.target = cut(program, "__").second;
  std::vector<std::string> words(arguments.begin() + 1, arguments.end());
  if (const char* more = std::getenv(kOptionsVariable))
    std::ranges::transform(split(more, " "), std::back_inserter(words), unescape_text);
  for (const std::string_view argument : words) {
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
      exercised_(setup_.target->table.rows.size()) {
  identify_baseline(checker_, false);
  for (const auto& oracle : setup_.oracles.copies[0]) watch_coverage(oracle->coverage());
}

std::string Harness::text_of(const Encoding& bytes) {
  const size_t reference = setup_.oracles.reference;
  const Item& item = checker_.observer.inquiry(reference == kNone ? 0 : reference)
                         .decode_one(bytes, ENCFUZZ_WANT_TEXT);
  return is_valid(item) ? printable(item.text, ENCFUZZ_MAX_TEXT) : "";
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

Result<> Harness::write_findings() {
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

Result<bool> Harness::test(std::string_view data) {
  std::vector<Case> cases = cases_of(checker_, parse_records(data));
  // An input of one case is a saved one, or one that is being minimised.
  for (Case& each : cases)
    each.execute = cases.size() == 1 ||
                   Random(stable_hash(to_hex(each.input.bytes))).one_in(kCasesPerExecution);
  const Triaged& batch = checker_.check(cases);
  ENCFUZZ_CHECK(setup_.health());
  give_feedback(batch);
  count(batch);

  Tally news;
  for (size_t at = 0; at < batch.size(); ++at)
    if (const Judgement& judgement = batch.judgements[at];
        is_fault(judgement.grade) && !saved_.contains(judgement.cause->id) && !judgement.known)
      news.add_difference(batch, at, setup_.grouping());
  const std::vector<Finding>& findings = news.findings;
  found_.merge(news);
  if (!findings.empty() || std::chrono::steady_clock::now() > next_stats_) {
    write_stats();
    ENCFUZZ_CHECK(write_findings());
  }
  for (const Finding& finding : findings) {
    ENCFUZZ_TRY(carry_on, handle(finding));
    if (!carry_on) return false;
  }
  return true;
}

std::string Harness::format_stats() const {
  return fmt::format("{} cases, {} of {} instructions, {} mnemonics\n", cases_,
                     std::ranges::count(exercised_, true), exercised_.size(), mnemonics_.size());
}

void Harness::write_stats() {
  next_stats_ = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  // The counts are only for show, and a run is worth more than they are.
  if (!options_.stats.empty()) std::ignore = write_file(options_.stats, format_stats());
}

}  // namespace encfuzz
