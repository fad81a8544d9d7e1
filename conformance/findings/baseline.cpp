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

bool is_between_decoders(Kind kind) {
  return kind == Kind::validity || kind == Kind::length || kind == Kind::decode ||
         kind == Kind::effects;
}

// Whether the run sets the party against what the entry's fault was found against.
bool has_counterpart(const BaselineEntry& entry, const Batch& batch, size_t party) {
  const Panel& panel = batch.panel;
  const bool alone = panel.reference == kNone;
  // A specification's run skips the later stages, and an ordinary run leaves out of a witness's
  // findings what the oracles show already.
  if (!entry.source.empty()) return panel.only_specifications;
  if (entry.against == "itself" || entry.kind == Kind::crash) return true;
  if (entry.against == batch.target.table_name) return alone || batch.party(party).has_opcodes();
  if (!entry.against.empty())
    return alone ? std::ranges::count(panel.parties, entry.against, &Party::series) > 0
                 : batch.party(panel.reference).series == entry.against;
  // The entry does not say. A default run has the table's origin as its reference.
  if (!is_between_decoders(entry.kind)) return true;
  return alone ? !batch.target.profile.configures(batch.party(party).name) &&
                     std::ranges::count(batch.mismatches, party, &Mismatch::party) == 0
               : batch.party(panel.reference).is_origin;
}

// To refuse the bytes mends all that went wrong with them, if the other side refuses them too.
bool is_refused(const BaselineEntry& entry, const Batch& batch, size_t party) {
  const size_t reference = batch.panel.reference;
  return batch.decoded(party, 0).status == ENCFUZZ_REFUSED &&
         (!is_between_decoders(entry.kind) ||
          (reference != kNone && reference != party
               ? batch.decoded(reference, 0).status == ENCFUZZ_REFUSED
               : !batch.ours[0].valid()));
}

std::string shown_name(const Installation& installation, const std::filesystem::path& file) {
  const std::filesystem::path folder = file.parent_path().parent_path();
  if (folder != installation.corpus || file.is_relative()) return file;
  return "corpus" / file.lexically_relative(folder);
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
    baseline.files_.push_back(options.file.empty() ? shown_name(installation, file)
                                                   : file.string());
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
  bool sound = ids.empty();
  for (size_t party = 0; party < batch.panel.parties.size(); ++party)
    if (batch.party(party).series == entry.oracle) sound = sound && is_sound(entry, batch, party);
  if (sound) sound_.push_back(entry);
}

bool Baseline::is_sound(const BaselineEntry& entry, const Batch& batch, size_t party) const {
  // A check stops at a death or at its first difference, which may hide the entry's. That of
  // effects alone lists them all.
  const auto hides = [&](const Mismatch& other) {
    if (other.kind == Kind::crash) return !other.stray && !knows(batch, other);
    return (other.kind <= Kind::decode ||
            (other.kind == entry.kind && entry.kind != Kind::effects)) &&
           is_fault(other.grade) && !knows(batch, other);
  };
  // A row's descriptor is compared even where there is no clean decode to compare with it.
  const Item& decoded = batch.decoded(party, 0);
  if (entry.kind == Kind::descriptor && is_decoded(decoded) && !is_valid(decoded)) return false;
  const KindSet checked = batch.checked_by[party][0];
  // Any answer shows that there was no death, and a specification's checks come as one.
  const bool ran = entry.kind == Kind::crash || !entry.source.empty()
                       ? checked != 0
                       : (checked & bit_of(entry.kind)) != 0;
  return has_counterpart(entry, batch, party) && std::ranges::none_of(batch.mismatches, hides) &&
         (ran || is_refused(entry, batch, party)) &&
         (entry.kind != Kind::crash || !batch.panel.only_specifications);
}

bool Baseline::may_be_of(const BaselineEntry& entry, const Finding& finding, const Rules& rules) {
  if (!is_fault(finding.grade) || !finding.reaches.contains(entry.oracle)) return false;
  return finding.id == entry.id ||
         (entry.grouping != grouping_of(rules) && finding.kind == entry.kind && !finding.known);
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
                mismatch.seeded);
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
