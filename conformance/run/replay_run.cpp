#include "conformance/run/replay_run.h"

#include <atomic>

#include "conformance/observe/tokens.h"
#include "conformance/run/vectors/instructions.h"

namespace encfuzz {
namespace {

bool someone_prints(const Observations& seen, size_t index, const std::string& text) {
  for (size_t oracle = 0; oracle < seen.oracles.size(); ++oracle)
    if (const Item& item = seen.decoded(oracle, index);
        is_decoded(item) && same_tokens(text, item.text))
      return true;
  return false;
}

// Sets the decodes of the last batch against what the file expects. A suite is for its own version
// and options, so a difference is only a note.
std::vector<Difference> unmet_expectations(const Observer& observer, const VectorFile& file,
                                           std::span<const Excerpt> excerpts) {
  const Observations& seen = observer.observations();
  const Inquiry& reference =
      observer.inquiry(seen.oracles.reference == kNone ? 0 : seen.oracles.reference);
  Comparison out;
  const auto add = [&](size_t i, Sort sort) {
    Difference& difference = out.add(i, reference.index, sort);
    difference.expected.text = excerpts[i].text;
    difference.actual = side_of(seen.decoded(reference.index, i));
    difference.source = fmt::format("{}:{}", file.path.filename().string(), excerpts[i].line);
    difference.input.bytes = excerpts[i].bytes;
    if (seen.ours[i].valid()) difference.opcode = seen.target.table.rows[seen.ours[i].row].name;
  };
  Questions lines(reference.oracle, kFirstLane);
  for (size_t i = 0; i < excerpts.size(); ++i) {
    const Item& item = seen.decoded(reference.index, i);
    if (item.status == ENCFUZZ_REFUSED && excerpts[i].claimed) add(i, Sort::vector_refusal);
    if (is_valid(item) && !excerpts[i].text.empty() && !someone_prints(seen, i, excerpts[i].text))
      ask_assemble(lines.add(i), excerpts[i].text);
  }
  Questions decodes(reference.oracle, kSecondLane);
  lines.ask(ENCFUZZ_ASSEMBLE, [&](size_t i, const Item& line) {
    if (!is_valid(line)) return add(i, Sort::vector_text);
    if (bytes_of(line) != excerpts[i].bytes)
      ask_decode(decodes.add(i), bytes_of(line), ENCFUZZ_WANT_TEXT);
  });
  decodes.ask(ENCFUZZ_DECODE, [&](size_t i, const Item& again) {
    if (!is_decoded(again) || std::string_view(again.text) != seen.decoded(reference.index, i).text)
      add(i, Sort::vector_text);
  });
  return std::move(out.differences);
}

void count_decodes(const Observations& seen, ReplayCounts& counts) {
  counts.vectors += seen.cases.size();
  for (size_t i = 0; i < seen.cases.size(); ++i) {
    const bool ours = seen.ours[i].valid();
    if (ours) ++counts.by_table;
    for (size_t oracle = 0; oracle < seen.oracles.size(); ++oracle) {
      if (!is_valid(seen.decoded(oracle, i))) continue;
      ++counts.by_oracle[oracle];
      if (ours) ++counts.by_both[oracle];
    }
  }
}

void replay_file(Job& job, const VectorFile& file, ReplayCounts& counts) {
  const std::vector<Excerpt> all = instructions_of(file, job.checker.observer);
  for (std::span<const Excerpt> rest = all; !rest.empty();) {
    const auto some = rest.first(std::min(rest.size(), Checker::kBatchSize));
    rest = rest.subspan(some.size());
    std::vector<Case> cases;
    cases.reserve(some.size());
    for (const Excerpt& each : some)
      cases.push_back({.input = {.bytes = each.bytes}, .whole_row = false});
    count_decodes(job.checker.check(cases).seen, counts);
    job.tally.add(job.checker.add(unmet_expectations(job.checker.observer, file, some)),
                  job.checker.setup.grouping());
  }
}

}  // namespace

void ReplayCounts::add(const ReplayCounts& other) {
  vectors += other.vectors;
  by_table += other.by_table;
  for (size_t i = 0; i < by_oracle.size(); ++i) {
    by_oracle[i] += other.by_oracle[i];
    by_both[i] += other.by_both[i];
  }
}

Result<Replay> run_replay(Setup& setup, std::span<const VectorFile> files,
                          const std::function<void(size_t, size_t)>& on_progress) {
  if (std::ranges::all_of(files, [](const VectorFile& file) { return file.vectors.empty(); }))
    return bad_input("nothing to replay: no file has a vector for {}; {}: {}",
                     setup.target->profile.name, files[0].path.string(), files[0].skipped);
  Replay replay;
  replay.total.by_oracle.resize(setup.oracles.size());
  replay.total.by_both.resize(setup.oracles.size());
  replay.files.assign(files.size(), replay.total);
  Jobs jobs(setup);
  Tally tally;
  std::atomic<size_t> done = 0;
  jobs.run(files.size(), tally, [&](Job& job, size_t i) {
    replay_file(job, files[i], replay.files[i]);
    if (on_progress) on_progress(++done, files.size());
  });
  for (const ReplayCounts& counts : replay.files) replay.total.add(counts);
  ENCFUZZ_TRY(report, conclude(jobs.first_checker(), std::move(tally),
                               {.rows = all_rows(setup.target->table)}));
  replay.report = std::move(report);
  return replay;
}

}  // namespace encfuzz
