#include "conformance/findings/baseline.h"

#include <algorithm>
#include <set>

#include "conformance/findings/name_patterns.h"
#include "conformance/specification/specification.h"

namespace encfuzz {
namespace {

// Raise it with any change to the stage, operand or shape that a check gives a mismatch.
constexpr int kGroupingVersion = 1;

// Whether the run has what it takes to show the entry's fault, so that it is not taken for fixed.
bool applies(const BaselineEntry& entry, const Panel& panel) {
  if (entry.source.empty()) return !panel.only_specifications || entry.kind == Kind::crash;
  return std::ranges::any_of(panel.specifications, [&](const auto& specification) {
    return specification->table.origin == entry.source &&
           (specification->complete || specification->table.row_index.find(entry.opcode) != kNoRow);
  });
}

}  // namespace

std::string grouping_of(const Rules& rules) {
  return fmt::format("{}.{:06x}", kGroupingVersion, rules.fingerprint & 0xffffff);
}

Result<Baseline> Baseline::load(const Installation& installation, const Target& target,
                                const Panel& panel, const BaselineOptions& options) {
  Baseline baseline;
  if (options.none) return baseline;
  std::set<std::string> series;
  for (const Party& party : panel.parties) series.insert(party.series);
  std::vector<std::filesystem::path> files;
  if (!options.file.empty()) files.push_back(options.file);
  for (const std::string& name : options.file.empty() ? series : std::set<std::string>{}) {
    const auto path = find_baseline(installation, target.profile.name, name);
    if (std::error_code error; std::filesystem::exists(path, error)) {
      files.push_back(path);
    } else {
      baseline.missing_.push_back(name);
    }
  }
  for (const std::filesystem::path& file : files) {
    ENCFUZZ_TRY(entries, read_baseline(file));
    for (BaselineEntry& entry : entries)
      if (entry.target == target.profile.name && series.contains(entry.oracle) &&
          applies(entry, panel))
        baseline.entries_.push_back(std::move(entry));
  }
  return baseline;
}

void Baseline::identify_by_id() {
  for (size_t i = 0; i < entries_.size(); ++i)
    identified_.emplace(Key{entries_[i].id, entries_[i].oracle}, i);
}

void Baseline::run_witness(Checker& checker, size_t index) {
  const Target& target = checker.target();
  const BaselineEntry& entry = entries_[index];
  const Batch& batch = checker.check_afresh(entry.input, target.table.row_index.find(entry.opcode));
  std::set<std::string> ids;
  for (const Mismatch& mismatch : batch.mismatches)
    if (mismatch.kind == entry.kind && is_fault(mismatch.grade) &&
        batch.party(mismatch.party).series == entry.oracle)
      ids.insert(finding_id(batch, mismatch));
  if (ids.contains(entry.id)) return;
  // Under unchanged grouping another id is another fault, which happens to share the witness.
  if (entry.grouping == grouping_of(target.rules)) ids.clear();
  for (const std::string& id : ids) identified_.emplace(Key{id, entry.oracle}, index);
  // A specification's run skips the later stages, and an ordinary run leaves out of a witness's
  // findings what the oracles show already. So only an entry's own sort of run finds it fixed.
  if (ids.empty() && checker.panel().only_specifications == !entry.source.empty())
    fixed_.push_back(entry);
}

void Baseline::identify(Checker& checker) {
  identify_by_id();
  for (size_t i = 0; i < entries_.size(); ++i) run_witness(checker, i);
}

void Baseline::identify_regrouped(Checker& checker) {
  identify_by_id();
  for (size_t i = 0; i < entries_.size(); ++i)
    if (entries_[i].grouping != grouping_of(checker.target().rules)) run_witness(checker, i);
}

bool Baseline::covers(const Key& key, std::string_view opcode, bool seeded) const {
  const auto [first, end] = identified_.equal_range(key);
  return std::any_of(first, end, [&](const auto& match) {
    const BaselineEntry& entry = entries_[match.second];
    // The run behind the baseline had every unseeded case, so such a case on another row is news.
    // A seeded one is not, if the cause is one that sampling only sometimes meets.
    // The list is written in order, and may be long.
    return opcode.empty() || (seeded && entry.sampled) ||
           std::binary_search(entry.opcodes.begin(), entry.opcodes.end(), opcode) ||
           std::ranges::any_of(entry.opcodes, [&](const std::string& pattern) {
             return matches_pattern(pattern, opcode);
           });
  });
}

bool Baseline::knows(const Batch& batch, const Mismatch& mismatch) const {
  return covers({finding_id(batch, mismatch), batch.party(mismatch.party).series}, mismatch.opcode,
                batch.cases[mismatch.index].seeded);
}

void Baseline::judge(Finding& finding) const {
  if (!is_fault(finding.grade)) return;
  finding.known = true;
  for (auto& [series, reach] : finding.reaches) {
    const Key key{finding.id, series};
    const auto match = identified_.lower_bound(key);
    if (match == identified_.end() || match->first != key) {
      finding.known = false;
      continue;
    }
    const BaselineEntry& entry = entries_[match->second];
    reach.baseline_id = entry.id;
    finding.verdict = entry.verdict;
    finding.comment = entry.comment;
    for (const auto& [opcode, seeded] : reach.opcodes)
      if (!covers(key, opcode, seeded)) reach.new_opcodes.push_back(opcode);
    if (!reach.new_opcodes.empty()) finding.known = false;
  }
}

}  // namespace encfuzz
