#include "fuzzers/harness.h"

#include <algorithm>
#include <cstdlib>

#include "conformance/report/summary.h"
#include "conformance/repro/reproduction.h"
#include "conformance/runs/progress_json.h"
#include "fuzzers/feedback.h"
#include "fuzzers/seeds.h"
#include "tables/file.h"
#include "tables/text.h"

namespace encfuzz {

Result<HarnessOptions> HarnessOptions::parse(std::span<char* const> arguments) {
  HarnessOptions options;
  // OSS-Fuzz passes no arguments, so a copy named PROGRAM__TARGET knows its target.
  const std::string program = std::filesystem::path(arguments[0]).filename();
  options.target = cut(program, "__").second;
  for (const std::string_view argument : arguments.subspan(1)) {
    const auto [name, value] = cut(argument, "=");
    if (!name.starts_with("--")) continue;
    if (name == "--target") {
      options.target = value;
    } else if (name == "--oracle") {
      options.oracles.emplace_back(value);
    } else if (name == "--table") {
      options.table = value;
    } else if (name == "--baseline") {
      options.baseline.file = value;
    } else if (name == "--keep-going") {
      options.keep_going = value;
    } else if (name == "--write-seeds") {
      options.seeds = value;
    } else if (name == "--findings") {
      options.findings = value;
    } else if (name == "--stats") {
      options.stats = value;
    } else if (argument == "--no-baseline" || argument == "--isolate") {
      (argument == "--isolate" ? options.isolate : options.baseline.none) = true;
    } else {
      return bad_input(
          "unknown option {}; this program has --target=, --oracle=, --table=, "
          "--baseline=, --no-baseline, --isolate, --keep-going=, --write-seeds= and --stats=",
          printable(argument, 60));
    }
  }
  if (options.target.empty()) return bad_input("name a target with --target=NAME");
  return options;
}

Result<std::unique_ptr<Harness>> Harness::open(const HarnessOptions& options) {
  const Installation installation = Installation::beside_program();
  ENCFUZZ_TRY(setup, Setup::open(installation, options, 1, !options.isolate));
  if (!options.seeds.empty()) ENCFUZZ_CHECK(write_seeds(installation, setup, options.seeds));
  if (!options.isolate &&
      std::ranges::count(setup.baseline.entries(), Kind::crash, &BaselineEntry::kind) > 0) {
    fmt::print(stderr, "encfuzz: the baseline has crashes, so the oracles run in workers\n");
    HarnessOptions isolated = options;
    isolated.isolate = true;
    return open(isolated);
  }
  return std::unique_ptr<Harness>(new Harness(options, std::move(setup)));
}

Harness::Harness(HarnessOptions options, Setup setup)
    : options_(std::move(options)),
      setup_(std::move(setup)),
      checker_(*setup_.target, setup_.panel, 0),
      exercised_(setup_.target->table.rows.size()),
      found_(*setup_.target) {
  setup_.baseline.identify_regrouped(checker_);
}

std::string Harness::text_of(const Encoding& bytes) {
  Oracle& oracle =
      *setup_.panel.oracles[0][setup_.panel.reference == kNone ? 0 : setup_.panel.reference];
  const auto items = oracle.lane(kProbeLane).first(1);
  ask_decode(items[0], bytes, ENCFUZZ_WANT_TEXT);
  oracle.run(ENCFUZZ_DECODE, items);
  return is_valid(items[0]) ? printable(items[0].text, ENCFUZZ_MAX_TEXT) : "";
}

Result<bool> Harness::handle(const Finding& finding) {
  fmt::print(stderr, "encfuzz: a new fault on {}\n{}", options_.target, format_finding(finding));
  if (options_.keep_going.empty()) return false;
  saved_.insert(finding.id);
  const std::filesystem::path file = options_.keep_going / finding.id;
  if (std::error_code error; std::filesystem::exists(file, error)) return true;
  const Record record = record_of(minimise(checker_, finding.witness().input, finding.id));
  ENCFUZZ_CHECK(write_file(file, format_records({&record, 1}, SIZE_MAX)));
  return true;
}

Result<> Harness::write_findings() {
  if (options_.findings.empty()) return {};
  const std::vector<UnreportedDeaths> deaths = checker_.take_unreported_deaths();
  for (size_t party = 0; party < deaths.size(); ++party)
    found_.unreported_deaths[setup_.panel.parties[party].label] += deaths[party];
  return write_file(options_.findings, dump(to_json(found_)));
}

void Harness::count(const Batch& batch) {
  cases_ += batch.cases.size();
  for (size_t i = 0; i < batch.cases.size(); ++i) {
    if (batch.ours[i].valid() && batch.checked[i] != 0) exercised_[batch.ours[i].row] = true;
    if (const Item& item = batch.decoded(0, i); is_decoded(item))
      mnemonics_.insert(stable_hash({item.text, std::strcspn(item.text, " \t")}));
  }
}

Result<bool> Harness::test(std::string_view data) {
  const std::vector<Case> cases = cases_of(checker_, parse_records(data));
  const Batch& batch = checker_.check(cases);
  ENCFUZZ_CHECK(setup_.panel.health());
  give_feedback(batch);
  count(batch);

  Tally news;
  for (const Mismatch& mismatch : batch.mismatches)
    if (is_fault(mismatch.grade) && !setup_.baseline.knows(batch, mismatch) &&
        !saved_.contains(finding_id(batch, mismatch)))
      news.add(batch, mismatch);
  const std::vector<Finding> findings = news.findings();
  found_.tally.merge(std::move(news));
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
