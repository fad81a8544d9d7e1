#include "conformance/triage/baseline.h"

#include <algorithm>

#include "conformance/observe/specification.h"
#include "conformance/triage/fixes.h"
#include "conformance/triage/triage.h"
#include "tables/io/file.h"

namespace encfuzz {
namespace {

// By name, or else by the example's bytes: an entry may have the target's name, or another list's.
bool has_example_row(const Specification& witness, const Table& own, const BaselineEntry& entry) {
  if (witness.table.row_index.find(entry.opcode) != kNoRow) return true;
  const RowId row = witness.decoder.decode({kMaxBytes, entry.input.bytes.word}).row;
  if (row == kNoRow || entry.input.bytes.size == 0) return false;
  return entry.kind == Kind::descriptor ? witness.table.rows[row].usage.is_stated()
                                        : entry.lists(witness.table.rows[row].name) ||
                                              own.row_index.find(entry.opcode) != kNoRow;
}

// A specification's fault takes that specification. But it may show any other, since a rule's cause
// has one id whoever shows it.
bool applies(const BaselineEntry& entry, const Sources& sources) {
  if (entry.source.empty()) return true;
  return std::ranges::any_of(sources.witnesses, [&](const auto& witness) {
    return witness->table.origin == entry.source &&
           (witness->complete || has_example_row(*witness, sources.target.table, entry));
  });
}

std::string shown_name(const Installation& installation, const std::filesystem::path& file) {
  const std::filesystem::path folder = file.parent_path().parent_path();
  if (folder != installation.corpus || file.is_relative()) return file;
  return "corpus" / file.lexically_relative(folder);
}

// Those of a baseline that does not say.
constexpr KindSet kFirstChecks = (bit_of(Kind::feature) << 1) - 1;

// A run behind the baseline had every case without a seed, so such a case on another row is news.
// Which rows the others show a cause on is luck.
bool covers(const BaselineEntry& entry, const std::string& opcode, bool seeded, int64_t registers) {
  if (opcode.empty() || seeded) return true;
  // A row with one wrong access would otherwise be free to lose all the others.
  const int64_t most = registers > 1 ? entry.wrong_registers_on(opcode) : 0;
  return (most == 0 || registers <= most) && entry.expects_on(opcode);
}

}  // namespace

Result<Baseline> Baseline::load(const Installation& installation, const Sources& sources,
                                const std::string& grouping, const BaselineOptions& options) {
  Baseline baseline;
  baseline.grouping_ = grouping;
  if (options.none) return baseline;
  const std::string& target = sources.target.profile.name;
  std::set<std::string> series;
  for (const Identity& oracle : sources.oracles.facts) series.insert(oracle.series());
  std::vector<std::filesystem::path> files;
  const bool with_corpus = options.file.empty() || options.with_corpus;
  for (const std::string& name : with_corpus ? series : std::set<std::string>{}) {
    const auto path = find_baseline(installation, target, name);
    if (path_exists(path)) {
      files.push_back(path);
    } else {
      baseline.missing_.push_back(name);
    }
  }
  for (const std::string& name : series)
    if (std::ranges::count(baseline.missing_, name) == 0)
      baseline.runs_[name].checks = kFirstChecks;
  // No baseline of a program is older than any check.
  for (const OracleFacts& oracle : sources.oracles.facts)
    if (oracle.is_program() && baseline.runs_.contains(oracle.series()))
      baseline.runs_[oracle.series()] = {.checks = kAllKinds, .edition = kEdition};
  if (!options.file.empty() && (!with_corpus || path_exists(options.file)))
    files.push_back(options.file);
  for (const std::filesystem::path& file : files) {
    ENCFUZZ_TRY(content, read_baseline(file));
    for (const BaselineRun& run : content.runs) {
      if (run.target != target || !series.contains(run.oracle)) continue;
      baseline.runs_[run.oracle] = run;
      std::erase(baseline.missing_, run.oracle);
    }
    baseline.files_.push_back(file != options.file ? shown_name(installation, file)
                                                   : file.string());
    for (BaselineEntry& entry : content.entries) {
      if (entry.target != target || !series.contains(entry.oracle) || !applies(entry, sources))
        continue;
      std::erase(baseline.missing_, entry.oracle);
      baseline.by_id_.emplace(entry.id, baseline.entries_.size());
      for (const std::string& id : entry.former_ids)
        baseline.by_id_.emplace(id, baseline.entries_.size());
      baseline.entries_.push_back(std::move(entry));
    }
  }
  return baseline;
}

bool Baseline::identify(size_t index, const Triaged& example) {
  const BaselineEntry& entry = entries_[index];
  const Oracles& oracles = example.seen.oracles;
  std::set<std::string> ids;
  for (size_t at = 0; at < example.size(); ++at) {
    const Judgement& judgement = example.judgements[at];
    if (judgement.cause->id == entry.id) return false;
    if (is_fault(judgement.grade) && example[at].kind() == entry.kind &&
        (example[at].against() != Against::witness || !entry.source.empty()) &&
        (oracles[example[at].oracle].series() == entry.oracle ||
         oracles[judgement.owner].series() == entry.oracle))
      ids.insert(judgement.cause->id);
  }
  // Under unchanged grouping another id is another fault, which happens to share the example. So is
  // any that shows without what the entry's was found against.
  if (!is_regrouped(entry) || lacks_counterpart(entry, oracles, example.seen.target)) ids.clear();
  for (const std::string& id : ids)
    if (const auto [first, end] = by_id_.equal_range(id);
        std::none_of(first, end, [&](const auto& each) { return each.second == index; }))
      by_id_.emplace(id, index);
  return ids.empty() && is_gone(entry, example, [&](size_t at) { return knows(example, at); });
}

std::vector<const BaselineEntry*> Baseline::entries_of(const Sighting& sighting) const {
  std::vector<const BaselineEntry*> found;
  for (auto [each, end] = by_id_.equal_range(sighting.id); each != end; ++each)
    if (const BaselineEntry& entry = entries_[each->second];
        entry.oracle == sighting.series || entry.oracle == sighting.other_series)
      found.push_back(&entry);
  return found;
}

// Where a cause has split since, an entry covers its kind on its rows until it is rewritten.
const BaselineEntry* Baseline::entry_for_row(const Sighting& sighting,
                                             const std::string& opcode) const {
  const auto entry = std::ranges::find_if(entries_, [&](const BaselineEntry& each) {
    return (each.kinds & sighting.kinds) != 0 &&
           (each.oracle == sighting.series || each.oracle == sighting.other_series) &&
           (sighting.coarse || is_of_older_checks(each.grouping)) &&
           (opcode.empty() || each.lists(opcode));
  });
  return entry == entries_.end() ? nullptr : &*entry;
}

const BaselineRun* Baseline::run_of(std::string_view series) const {
  const auto run = runs_.find(series);
  return run == runs_.end() ? nullptr : &run->second;
}

// Another release of an emulator runs other rows, and a run takes the newest that it finds.
bool Baseline::is_of_later_check(const Sighting& sighting) const {
  for (const std::string_view series : {sighting.series, sighting.other_series})
    if (const BaselineRun* run = run_of(series);
        is_emulator_series(series) && !runs_.empty() &&
        (run == nullptr || (run->checks & bit_of(Kind::execution)) == 0))
      return true;
  const BaselineRun* run = run_of(sighting.series);
  return run != nullptr && (sighting.kinds & run->checks) == 0;
}

// An oracle that has become a default since has no run of its own.
bool Baseline::is_of_later_edition(const Sighting& sighting, uint8_t edition) const {
  const BaselineRun* run = run_of(sighting.series);
  if (run == nullptr) run = run_of(sighting.other_series);
  if (run == nullptr && !runs_.empty()) run = &runs_.begin()->second;
  return run != nullptr && edition > run->edition;
}

bool Baseline::knows(const Triaged& batch, size_t at) const {
  const Difference& difference = batch[at];
  const Judgement& judgement = batch.judgements[at];
  const Oracles& oracles = batch.seen.oracles;
  const uint32_t other = judgement.owner != difference.oracle      ? difference.oracle
                         : difference.against() == Against::oracle ? difference.counterpart
                                                                   : judgement.owner;
  const std::string series = oracles[judgement.owner].series();
  const std::string other_series = oracles[other].series();
  const Sighting sighting{judgement.cause->id, series, other_series, bit_of(difference.kind())};
  return std::ranges::any_of(entries_of(sighting),
                             [&](const BaselineEntry* entry) {
                               return judgement.consequence ||
                                      covers(*entry, difference.opcode, batch.is_seeded(at),
                                             judgement.registers);
                             }) ||
         entry_for_row(sighting, difference.opcode) != nullptr || is_of_later_check(sighting) ||
         is_of_later_edition(sighting, difference.edition);
}

void Baseline::judge(Finding& finding, std::string_view grouping) const {
  if (!is_fault(finding.grade)) return;
  bool is_new = false;
  for (auto& [series, reach] : finding.reaches) {
    const Sighting sighting{finding.id, series, reach.against, finding.kinds,
                            is_of_older_checks(grouping)};
    std::vector<const BaselineEntry*> entries = entries_of(sighting);
    const size_t of_cause = entries.size();
    std::set<std::string> uncovered;
    for (const auto& [opcode, seeded] :
         reach.opcodes.empty() ? decltype(reach.opcodes){{"", true}} : reach.opcodes) {
      const auto registers = reach.wrong_registers.find(opcode);
      const auto is_covered = [&](bool by_luck) {
        return std::ranges::any_of(
            std::span(entries).first(of_cause), [&](const BaselineEntry* entry) {
              return covers(*entry, opcode, by_luck,
                            registers == reach.wrong_registers.end() ? 0 : registers->second);
            });
      };
      if (is_covered(false)) continue;
      if (is_covered(seeded)) {
        if (std::ranges::none_of(entries, [&](const auto* entry) { return entry->lists(opcode); }))
          reach.unlisted_opcodes.insert(opcode);
        continue;
      }
      const BaselineEntry* entry = entry_for_row(sighting, opcode);
      const bool is_later = is_of_later_edition(sighting, reach.edition_on(opcode));
      finding.later_check |= entry == nullptr && is_later;
      if (entry == nullptr && !is_later) uncovered.insert(opcode);
      if (entry != nullptr && std::ranges::count(entries, entry) == 0) entries.push_back(entry);
    }
    // A known cause that now shows as another kind may be a second fault behind the first.
    const BaselineRun* run = run_of(series);
    KindSet kinds = run == nullptr ? 0 : ~run->checks;
    reach.baseline_ids.clear();
    for (const BaselineEntry* entry : entries) {
      kinds |= is_regrouped(*entry) ? ~0 : entry->kinds;
      reach.baseline_ids.push_back(entry->id);
    }
    if (!uncovered.empty() || (reach.unseeded_kinds & ~kinds) != 0)
      (is_of_later_check(sighting) ? finding.later_check : is_new) = true;
    if (entries.empty()) continue;
    reach.new_opcodes = std::move(uncovered);
    finding.verdict = entries[0]->verdict;
    finding.comment = entries[0]->comment;
  }
  finding.known = !is_new;
  finding.later_check &= finding.known;
}

bool Baseline::may_be_of(const BaselineEntry& entry, const Finding& finding) const {
  return is_fault(finding.grade) && std::ranges::any_of(finding.reaches, [&](const auto& each) {
           const auto& [series, reach] = each;
           return (series == entry.oracle || reach.against == entry.oracle) &&
                  (std::ranges::count(reach.baseline_ids, entry.id) > 0 ||
                   (is_regrouped(entry) && (finding.kinds & entry.kinds) != 0 && !finding.known));
         });
}

}  // namespace encfuzz
