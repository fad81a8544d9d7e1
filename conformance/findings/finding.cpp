#include "conformance/findings/finding.h"

#include <algorithm>
#include <tuple>

#include "tables/random.h"

namespace encfuzz {
namespace {

void write_cause(const Batch& batch, const Mismatch& mismatch, std::string& cause) {
  cause.assign(batch.party(mismatch.party).name).append("\n").append(mismatch.stage).append("\n");
  cause.append(mismatch.operand).append("\n").append(mismatch.shape);
}

std::vector<std::string> suspects_of(const Batch& batch, const Mismatch& mismatch) {
  const std::string& party = batch.party(mismatch.party).label;
  const std::vector<Party>& parties = batch.panel.parties;
  const auto reference = batch.panel.reference != kNone
                             ? parties.begin() + batch.panel.reference
                             : std::ranges::find_if(parties, &Party::has_opcodes);
  const std::string other = reference == parties.end() ? "table" : reference->label;
  switch (mismatch.blame) {
    case Blame::reference:
      return {other};
    case Blame::table:
      return {"table"};
    case Blame::party_and_reference:
      return party == other ? std::vector{party} : std::vector{party, other};
    case Blame::party_and_table:
      return {party, "table"};
    case Blame::party:
      break;
  }
  return {party};
}

std::string summary_of(const Batch& batch, const Mismatch& mismatch) {
  const std::string summary = mismatch.rule != kNone
                                  ? mismatch.shape
                                  : batch.party(mismatch.party).name + " " + mismatch.shape;
  return mismatch.operand.empty() ? summary : fmt::format("{} [{}]", summary, mismatch.operand);
}

std::string against_of(const Batch& batch, const Mismatch& mismatch) {
  if (mismatch.against == Against::itself) return "itself";
  if (mismatch.against == Against::table) return batch.target.table_name;
  const std::vector<Party>& parties = batch.panel.parties;
  return batch.panel.reference != kNone
             ? parties[batch.panel.reference].series
             : std::ranges::find_if(parties, &Party::has_opcodes)->series;
}

auto order_of(const Witness& witness) {
  return std::tie(witness.rank, witness.opcode, witness.input, witness.detail);
}

void keep_example(Finding& finding, const Input& input) {
  if (finding.examples.size() == Finding::kMaxExamples && !(input < *finding.examples.rbegin()))
    return;
  finding.examples.insert(input);
  if (finding.examples.size() > Finding::kMaxExamples)
    finding.examples.erase(std::prev(finding.examples.end()));
}

void keep_trigger(Finding& finding, uint32_t layout, const Input& input) {
  Input& trigger = finding.triggers.try_emplace(layout, input).first->second;
  if (input < trigger) trigger = input;
}

}  // namespace

const Witness& Finding::witness() const {
  return std::ranges::min_element(reaches,
                                  [](const auto& a, const auto& b) {
                                    return order_of(a.second.witness) < order_of(b.second.witness);
                                  })
      ->second.witness;
}

std::vector<std::string> Finding::opcodes() const {
  std::set<std::string_view> names;
  for (const auto& [series, reach] : reaches)
    for (const auto& [name, seeded] : reach.opcodes) names.insert(name);
  return {names.begin(), names.end()};
}

std::vector<std::string> Finding::suspects() const {
  std::vector<std::string> all = witness().suspects;
  for (const auto& [series, reach] : reaches)
    for (const std::string& suspect : reach.witness.suspects)
      if (std::ranges::count(all, suspect) == 0) all.push_back(suspect);
  return all;
}

std::string finding_id(std::string_view target, Kind kind, Grade grade, std::string_view cause) {
  const uint64_t hash =
      stable_hash(fmt::format("{}\n{}\n{}", target, is_fault(grade) ? "fault" : "note", cause));
  return fmt::format("{}-{:08x}", name_of(kind), Random(hash).next() >> 32);
}

std::string finding_id(const Batch& batch, const Mismatch& mismatch) {
  std::string cause;
  write_cause(batch, mismatch, cause);
  return finding_id(batch.target.profile.name, mismatch.kind, mismatch.grade, cause);
}

void Tally::add(const Batch& batch, const Mismatch& mismatch) {
  write_cause(batch, mismatch, key_);
  key_.append(name_of(mismatch.kind)).append(is_fault(mismatch.grade) ? "!" : "");
  const auto [entry, fresh] = findings_.try_emplace(key_);
  Finding& finding = entry->second;
  if (fresh) {
    finding.id = finding_id(batch, mismatch);
    finding.kind = mismatch.kind;
    finding.grade = mismatch.grade;
    finding.stage = mismatch.stage;
    finding.operand = mismatch.operand;
    finding.summary = summary_of(batch, mismatch);
    if (mismatch.rule != kNone) finding.reason = batch.target.rules.rules[mismatch.rule].reason;
  }
  finding.grade = std::min(finding.grade, mismatch.grade);
  // Some questions are asked once for each job, and a count must not depend on their number.
  if (!mismatch.stray) ++finding.count;
  if (mismatch.rule != kNone && !mismatch.stray) ++rule_hits_[mismatch.rule];
  keep_example(finding, mismatch.input);

  static const Case no_case{.whole_row = false};
  const Case& source = mismatch.stray ? no_case : batch.cases[mismatch.index];
  const auto [place, first] = finding.reaches.try_emplace(batch.party(mismatch.party).series);
  Reach& reach = place->second;
  if (!mismatch.opcode.empty()) {
    // A row's cases come together, and most often after those of the rows before it by name.
    const auto last = reach.opcodes.empty() ? reach.opcodes.end() : std::prev(reach.opcodes.end());
    reach.opcodes.try_emplace(last, mismatch.opcode, true)->second &= source.seeded;
  }
  if (const Instruction& ours = batch.ours[mismatch.index];
      !mismatch.stray && source.seeded && ours.valid() && is_fault(mismatch.grade))
    keep_trigger(finding, batch.target.table.form_of(ours).layout, source.input);

  const uint8_t rank = (source.input.lead > 0 ? 4 : 0) + (source.seeded ? 2 : 0) +
                       (source.whole_row ? 0 : 1) + (mismatch.stray ? 8 : 0);
  if (first ||
      std::tie(rank, mismatch.opcode, mismatch.input, mismatch.detail) < order_of(reach.witness))
    reach.witness = {mismatch.input,
                     mismatch.opcode,
                     mismatch.detail,
                     suspects_of(batch, mismatch),
                     std::string(mismatch.evidence),
                     rank,
                     against_of(batch, mismatch)};
}

void Tally::merge(Tally&& other) {
  const Tally taken = std::move(other);
  for (const auto& [rule, hits] : taken.rule_hits_) rule_hits_[rule] += hits;
  for (const auto& [key, theirs] : taken.findings_) {
    const auto [entry, fresh] = findings_.try_emplace(key, theirs);
    if (fresh) continue;
    Finding& finding = entry->second;
    finding.grade = std::min(finding.grade, theirs.grade);
    finding.count += theirs.count;
    for (const Input& input : theirs.examples) keep_example(finding, input);
    for (const auto& [layout, input] : theirs.triggers) keep_trigger(finding, layout, input);
    for (const auto& [series, their_reach] : theirs.reaches) {
      Reach& reach = finding.reaches.try_emplace(series, their_reach).first->second;
      if (order_of(their_reach.witness) < order_of(reach.witness))
        reach.witness = their_reach.witness;
      for (const auto& [name, seeded] : their_reach.opcodes)
        reach.opcodes.try_emplace(name, true).first->second &= seeded;
    }
  }
}

std::vector<Finding> Tally::findings() const {
  std::vector<Finding> findings;
  findings.reserve(findings_.size());
  for (const auto& [key, finding] : findings_) findings.push_back(finding);
  for (Finding& finding : findings)
    finding.count = std::max<uint64_t>(finding.count, finding.examples.size());
  sort_findings(findings);
  return findings;
}

void sort_findings(std::vector<Finding>& findings) {
  std::ranges::sort(findings, {}, [](const Finding& finding) {
    return std::tuple{!is_fault(finding.grade),
                      finding.known,
                      finding.grade,
                      finding.kind,
                      std::string_view(finding.summary),
                      std::string_view(finding.id)};
  });
}

}  // namespace encfuzz
