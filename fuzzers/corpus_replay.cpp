#include "fuzzers/corpus_replay.h"

#include <algorithm>

#include "conformance/run/saved_input.h"
#include "fuzzers/traits.h"
#include "tables/io/file.h"

namespace encfuzz {

CorpusReplay::CorpusReplay(Checker& checker)
    : decoding_(checker.setup, 0, Scope::decoding),
      screen_(checker.target()),
      picked_{Job(checker)},
      passed_{Job(decoding_)} {}

Result<> CorpusReplay::check_in_full(const std::filesystem::path& file) {
  ENCFUZZ_TRY(data, read_file(file));
  picked_.job.check(cases_of(picked_.job.checker, parse_records(data)));
  return {};
}

void CorpusReplay::flush(Queue& queue) {
  if (queue.cases.empty()) return;
  const Triaged& batch = queue.job.checker.check(queue.cases);
  queue.job.tally.add(batch, decoding_.setup.grouping());
  for (const auto& [index, number] : traits_of(batch))
    first_files_[number] = std::min(first_files_[number], queue.files[index]);
  queue.cases.clear();
  queue.files.clear();
}

// An oracle counts its edges for a whole batch, so then each file is one.
bool CorpusReplay::reaches_more_edges() {
  size_t edges = 0;
  for (const auto& oracle : decoding_.setup.oracles.copies[0]) {
    if (oracle->coverage().empty()) continue;
    flush(picked_);
    flush(passed_);
    edges += oracle->coverage().size() - std::ranges::count(oracle->coverage(), 0);
  }
  return std::exchange(edges_, edges) < edges;
}

Result<std::vector<std::filesystem::path>> CorpusReplay::check_corpus(
    std::span<const std::filesystem::path> files) {
  first_files_.assign(kTraitNumbers, files.size());
  std::vector<bool> matters(files.size() + 1);
  for (size_t file = 0; file < files.size(); ++file) {
    ENCFUZZ_TRY(data, read_file(files[file]));
    std::vector<Case> cases = cases_of(picked_.job.checker, parse_records(data));
    for (Case& each : cases) {
      // An input of one case is a saved one. An emulator runs one case of each row.
      const bool is_picked = screen_.picks(each) || cases.size() == 1;
      each.execute =
          is_picked && each.input.text.empty() &&
          executed_.insert(decoding_.target().decoder.decode(each.input.without_lead()).row).second;
      Queue& queue = is_picked ? picked_ : passed_;
      queue.cases.push_back(std::move(each));
      queue.files.push_back(file);
      if (queue.cases.size() == Checker::kBatchSize) flush(queue);
    }
    matters[file] = reaches_more_edges();
  }
  flush(picked_);
  flush(passed_);
  for (const size_t file : first_files_) matters[file] = true;
  std::vector<std::filesystem::path> needless;
  for (size_t file = 0; file < files.size(); ++file)
    if (!matters[file]) needless.push_back(files[file]);
  return needless;
}

Tally CorpusReplay::take_tally() {
  Tally tally = picked_.job.take_tally();
  tally.merge(passed_.job.take_tally());
  return tally;
}

}  // namespace encfuzz
