#include "conformance/replay/replay_run.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <numeric>

#include "conformance/checks/checks.h"
#include "conformance/replay/instructions.h"
#include "conformance/text/tokens.h"
#include "oracle/parallel.h"

namespace encfuzz {
namespace {

// Sets the decodes of one batch against what the file expects. A suite is for its own version and
// options, so a difference is only a note.
class Expectations {
 public:
  Expectations(const Batch& batch, const VectorFile& file, std::span<const Excerpt> excerpts,
               Tally& tally)
      : batch_(batch), file_(file), excerpts_(excerpts), tally_(tally) {}

  void run() {
    const size_t judge = batch_.panel.reference == kNone ? 0 : batch_.panel.reference;
    Questions lines(batch_.oracle(judge), kEncodedLane);
    for (size_t i = 0; i < excerpts_.size(); ++i) {
      const Item& item = batch_.decoded(judge, i);
      if (item.status == ENCFUZZ_REFUSED && excerpts_[i].claimed)
        report(judge, i, Kind::validity, "refuses a vector that its file holds valid");
      if (is_valid(item) && !excerpts_[i].text.empty() && !someone_prints(i))
        ask_assemble(lines.add(i), excerpts_[i].text);
    }
    Questions decodes(batch_.oracle(judge), kRedecodedLane);
    lines.ask(ENCFUZZ_ASSEMBLE, [&](size_t i, const Item& line) {
      if (!is_valid(line)) {
        report(judge, i, Kind::decode,
               "prints other text than a vector's file, and cannot read that");
      } else if (bytes_of(line) != excerpts_[i].bytes) {
        ask_decode(decodes.add(i), bytes_of(line), ENCFUZZ_WANT_TEXT);
      }
    });
    decodes.ask(ENCFUZZ_DECODE, [&](size_t i, const Item& again) {
      if (!is_decoded(again) || std::string_view(again.text) != batch_.decoded(judge, i).text)
        report(judge, i, Kind::decode, "has another instruction than a vector's file");
    });
  }

 private:
  bool someone_prints(size_t index) const {
    const std::vector<Token> expected = tokenise(excerpts_[index].text);
    for (size_t party = 0; party < batch_.panel.parties.size(); ++party)
      if (const Item& item = batch_.decoded(party, index);
          is_decoded(item) && std::ranges::equal(expected, tokenise(item.text), same_token))
        return true;
    return false;
  }

  void report(size_t party, size_t index, Kind kind, std::string_view shape) {
    const Item& item = batch_.decoded(party, index);
    const Excerpt& excerpt = excerpts_[index];
    const Instruction& ours = batch_.ours[index];
    tally_.add(batch_,
               {.kind = kind,
                .grade = Grade::skew,
                .party = party,
                .stage = "replay",
                .shape = std::string(shape),
                .detail = fmt::format(
                    "{}; {}:{} has {}", is_decoded(item) ? in_quotes(item.text) : "nothing",
                    file_.path.filename().string(), excerpt.line,
                    excerpt.text.empty() ? "these bytes" : in_quotes(excerpt.text)),
                .evidence = "the file may be for another version, or for other features or syntax",
                .index = index,
                .input = {.bytes = excerpt.bytes},
                .opcode = ours.valid() ? batch_.target.table.rows[ours.row].name : ""});
  }

  const Batch& batch_;
  const VectorFile& file_;
  std::span<const Excerpt> excerpts_;
  Tally& tally_;
};

void count(const Batch& batch, ReplayCounts& counts) {
  counts.vectors += batch.cases.size();
  for (size_t i = 0; i < batch.cases.size(); ++i) {
    const bool ours = batch.ours[i].valid();
    if (ours) ++counts.by_table;
    for (size_t party = 0; party < batch.panel.parties.size(); ++party) {
      if (!is_valid(batch.decoded(party, i))) continue;
      ++counts.by_party[party];
      if (ours) ++counts.by_both[party];
    }
  }
}

void replay_file(Checker& checker, const VectorFile& file, std::span<const Excerpt> excerpts,
                 Progress& progress, ReplayCounts& counts) {
  while (!excerpts.empty()) {
    const auto some = excerpts.first(std::min(excerpts.size(), Checker::kBatchSize));
    excerpts = excerpts.subspan(some.size());
    std::vector<Case> cases;
    cases.reserve(some.size());
    for (const Excerpt& each : some)
      cases.push_back({.input = {.bytes = each.bytes}, .whole_row = false});
    const Batch& batch = checker.check(cases);
    progress.add(batch);
    count(batch, counts);
    Expectations(batch, file, some, progress.tally).run();
  }
}

Json to_json(const ReplayCounts& counts, const RunReport& report) {
  Json json = {{"vectors", counts.vectors}, {"decoded", {{"table", counts.by_table}}}};
  for (size_t i = 0; i < report.oracles.size(); ++i) {
    json["decoded"][report.oracles[i].name] = counts.by_party[i];
    json["also_by_table"][report.oracles[i].name] = counts.by_both[i];
  }
  return json;
}

}  // namespace

void ReplayCounts::add(const ReplayCounts& other) {
  vectors += other.vectors;
  by_table += other.by_table;
  for (size_t i = 0; i < by_party.size(); ++i) {
    by_party[i] += other.by_party[i];
    by_both[i] += other.by_both[i];
  }
}

Result<Replay> run_replay(const Target& target, Panel& panel, Baseline baseline,
                          std::span<const VectorFile> files,
                          const std::function<void(size_t, size_t)>& on_progress) {
  if (std::ranges::all_of(files, [](const VectorFile& file) { return file.vectors.empty(); }))
    return bad_input("nothing to replay: no file has a vector for {}; {}: {}", target.profile.name,
                     files[0].path.string(), files[0].skipped);
  Replay replay;
  replay.total.by_party.resize(panel.parties.size());
  replay.total.by_both.resize(panel.parties.size());
  replay.files.assign(files.size(), replay.total);
  std::vector<std::vector<Excerpt>> excerpts;
  excerpts.reserve(files.size());
  for (const VectorFile& file : files) excerpts.push_back(instructions_of(file, target, panel));

  std::deque<Checker> checkers;
  for (size_t job = 0; job < panel.oracles.size(); ++job) checkers.emplace_back(target, panel, job);
  std::vector<Progress> progress(checkers.size(), Progress(target));
  std::atomic<size_t> done = 0;
  parallel_for(checkers.size(), files.size(), [&](size_t job, size_t i) {
    replay_file(checkers[job], files[i], excerpts[i], progress[job], replay.files[i]);
    if (on_progress) on_progress(++done, files.size());
  });
  for (size_t job = 0; job < checkers.size(); ++job) {
    progress[job].collect(checkers[job]);
    if (job > 0) progress[0].merge(std::move(progress[job]));
  }
  for (const ReplayCounts& counts : replay.files) replay.total.add(counts);

  std::vector<RowId> rows(target.table.rows.size());
  std::iota(rows.begin(), rows.end(), 0);
  replay.report = conclude(checkers[0], progress[0], baseline, rows);
  ENCFUZZ_CHECK(panel.health());
  return replay;
}

Json to_json(const Replay& replay, std::span<const VectorFile> files) {
  Json json = to_json(replay.total, replay.report);
  json["untouched"] = replay.report.not_exercised;
  for (size_t i = 0; i < files.size(); ++i) {
    const VectorFile& file = files[i];
    Json entry = {{"path", file.path.string()},
                  {"format", file.format},
                  {"status", file.skipped.empty() ? "replayed" : "skipped"}};
    entry.update(file.skipped.empty() ? to_json(replay.files[i], replay.report)
                                      : Json{{"reason", file.skipped}});
    if (file.incomplete > 0) entry["with_fixups"] = file.incomplete;
    json["files"].push_back(std::move(entry));
  }
  return json;
}

}  // namespace encfuzz
