#include "conformance/triage/tally.h"

#include <algorithm>

#include "conformance/observe/answered.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxSources = 32;

uint32_t accepting_sources(const Observations& seen, size_t index, uint32_t known) {
  const size_t oracles = seen.oracles.size();
  for (size_t source = 0; source < std::min(oracles + seen.witnesses.size(), kMaxSources);
       ++source) {
    if (((known >> source) & 1) != 0) continue;
    const bool accepts = source >= oracles ? seen.witnessed[source - oracles].decoded[index].valid()
                                           : is_valid(seen.decoded(source, index));
    if (accepts && seen.ours[index].length ==
                       (source >= oracles ? seen.witnessed[source - oracles].decoded[index].length
                                          : seen.decoded(source, index).length))
      known |= 1U << source;
  }
  return known;
}

std::string against_of(const Difference& difference, uint32_t owner,
                       const Participants& participants) {
  const bool needs_row = difference.facts().aspect == Aspect::descriptor || difference.of_table;
  if (difference.against() == Against::table || needs_row) return participants.table;
  if (difference.counterpart == kNone || difference.against() == Against::witness) return "itself";
  const uint32_t other =
      owner == difference.counterpart ? difference.oracle : difference.counterpart;
  return other == owner ? "itself" : participants.oracles[other].series();
}

// A valid instruction, with evidence, in no block, from a plain case. An edited line comes after
// the others.
uint8_t rank_as_example(const Difference& difference, const Judgement& judgement,
                        const Case& source) {
  const bool is_line = source.edition == kEditionOfLines;
  const bool has_capitals =
      std::ranges::any_of(source.input.text, [](char c) { return c >= 'A' && c <= 'Z'; });
  return (difference.index ? 0 : 32) + (source.input.lead > 0 ? 16 : 0) +
         (judgement.valid ? 0 : 8) + (source.seeded ? 4 : 0) +
         (judgement.suspicion.blame == Blame::both || is_line ? 2 : 0) +
         ((is_line ? has_capitals : !source.whole_row) ? 1 : 0);
}

void keep_example(Finding& finding, const Input& input) {
  if (finding.examples.size() == Finding::kMaxExamples && !(input < *finding.examples.rbegin()))
    return;
  finding.examples.insert(input);
  if (finding.examples.size() > Finding::kMaxExamples)
    finding.examples.erase(std::prev(finding.examples.end()));
}

// That a detail lacks something says nothing of the descriptor.
bool contradicts_descriptor(const Triaged& batch, size_t at) {
  const Difference& difference = batch[at];
  const Judgement& judgement = batch.judgements[at];
  return difference.kind() == Kind::execution && difference.row != kNoRow &&
         is_fault(judgement.grade) && judgement.suspicion.blame != Blame::reference &&
         (difference.against() == Against::table ||
          difference.oracle == batch.seen.oracles.reference);
}

template <typename Element>
Element& grown_to(std::vector<Element>& list, size_t index) {
  if (index >= list.size()) list.resize(index + 1);
  return list[index];
}

}  // namespace

Finding* Tally::find(const std::string& id) {
  if (places_.size() != findings.size()) {
    places_.clear();
    for (size_t i = 0; i < findings.size(); ++i) places_.emplace(findings[i].id, i);
  }
  const auto place = places_.find(id);
  return place == places_.end() ? nullptr : &findings[place->second];
}

void Tally::sort() {
  sort_findings(findings);
  places_.clear();
}

size_t Tally::count_faults(bool known) const {
  return std::ranges::count_if(findings, [&](const Finding& finding) {
    return is_fault(finding.grade) && finding.known == known;
  });
}

void Tally::add(const Triaged& batch, const Grouping& grouping) {
  const Observations& seen = batch.seen;
  cases += seen.cases.size();
  for (size_t i = 0; i < seen.cases.size(); ++i) {
    // A case made for one row may decode as another, and then says nothing about the first.
    const RowId row = seen.cases[i].input.bytes.size == 0 ? seen.cases[i].row : seen.ours[i].row;
    if (row == kNoRow) continue;
    RowUse& use = grown_to(rows, row);
    use.checked |= batch.comparison.checked_at(i);
    use.witnessed |= batch.comparison.witnessed[i];
    if (seen.ours[i].valid()) use.accepted = accepting_sources(seen, i, use.accepted);
    for (size_t oracle = 0; oracle < std::min(seen.oracles.size(), kMaxSources); ++oracle)
      use.compared |= has_comparison(batch.comparison.checked[oracle][i]) ? 1U << oracle : 0;
    if (seen.cases[i].seeded) continue;
    for (size_t oracle = 0; oracle < std::min(seen.oracles.size(), sizeof use.answered); ++oracle)
      use.answered |= uint64_t{answers_to(seen, oracle, i)} << (oracle * 8);
  }
  for (size_t oracle = 0; oracle < seen.oracles.size(); ++oracle)
    if (((compared >> oracle) & 1) == 0 &&
        std::ranges::any_of(batch.comparison.checked[oracle], has_comparison))
      compared |= uint64_t{1} << oracle;
  for (const Answers& answers : seen.answers)
    for (const Executed& each : answers.executions)
      if (each.row != kNoRow)
        grown_to(rows, each.row).execution |= 1U << static_cast<int>(each.status);
  for (size_t at = 0; at < batch.size(); ++at) {
    add_difference(batch, at, grouping);
    if (contradicts_descriptor(batch, at)) grown_to(rows, batch[at].row).execution |= kContradicted;
    if (batch[at].against() == Against::witness && batch[at].row != kNoRow &&
        is_fault(batch.judgements[at].grade))
      grown_to(rows, batch[at].row).witnessed |=
          (batch[at].kind() == Kind::descriptor ? kDescriptorWitnessed : kEncodingWitnessed)
          << kDenied;
  }
}

void Tally::add_difference(const Triaged& batch, size_t at, const Grouping& grouping) {
  const std::optional<size_t> index = batch[at].index;
  if (!index)
    return add_difference(batch[at], batch.judgements[at], grouping, {.whole_row = false});
  const Instruction& ours = batch.seen.ours[*index];
  add_difference(batch[at], batch.judgements[at], grouping, batch.seen.cases[*index],
                 ours.valid() ? batch.seen.target.table.form_of(ours).layout : kNone);
}

void Tally::add_difference(const Difference& difference, const Judgement& judgement,
                           const Grouping& grouping, const Case& source, uint32_t layout) {
  Finding* finding = find(judgement.cause->id);
  if (finding == nullptr && judgement.consequence) return;
  if (finding == nullptr) {
    places_.emplace(judgement.cause->id, findings.size());
    finding = &findings.emplace_back(Finding{.id = judgement.cause->id,
                                             .cause = judgement.cause->shared,
                                             .grade = judgement.grade,
                                             .feature = std::string(judgement.feature)});
    if (judgement.rule != kNone) {
      finding->rule = grouping.rules.rules[judgement.rule].name;
      finding->reason = grouping.rules.rules[judgement.rule].reason;
    }
  }
  const auto [place, first] =
      finding->reaches.try_emplace(grouping.participants.oracles[judgement.owner].series());
  Reach& reach = place->second;
  finding->kinds |= bit_of(difference.kind());
  finding->grade = std::min(finding->grade, judgement.grade);
  if (!source.seeded && difference.edition == 1) reach.unseeded_kinds |= bit_of(difference.kind());
  if (judgement.consequence) return;

  // Some questions are asked once for each job, and a count must not depend on their number.
  if (difference.index) ++finding->count;
  if (difference.index && judgement.rule != kNone)
    ++grown_to(hits, grouping.rules.dialects.size() + judgement.rule);
  finding->valid |= judgement.valid;
  if (judgement.owner < kMaxSources) reach.oracles |= 1U << judgement.owner;
  if (grouping.participants.older && is_fault(judgement.grade) && !judgement.known &&
      !difference.opcode.empty())
    reach.new_opcodes.insert(difference.opcode);
  keep_example(*finding, difference.input);
  if (is_fault(judgement.grade))
    reach.add_edition(
        difference.opcode, difference.edition,
        difference.edition > 1 &&
            (difference.opcode.empty() ? first : !reach.opcodes.contains(difference.opcode)));
  if (!difference.opcode.empty()) {
    // A row's cases come together, and most often after those of the rows before it by name.
    const auto last = reach.opcodes.empty() ? reach.opcodes.end() : std::prev(reach.opcodes.end());
    reach.opcodes.try_emplace(last, difference.opcode, true)->second &= source.seeded;
  }
  if (judgement.registers > 0 && !source.seeded && is_fault(judgement.grade)) {
    uint16_t& most = reach.wrong_registers[difference.opcode];
    most = std::max(most, judgement.registers);
  }
  if (source.seeded && layout != kNone && is_fault(judgement.grade)) {
    Input& trigger = finding->triggers.try_emplace(layout, source.input).first->second;
    if (source.input < trigger) trigger = source.input;
  }

  const uint8_t rank = rank_as_example(difference, judgement, source);
  if (!first && std::tie(judgement.known, rank, difference.opcode, difference.input) >
                    std::tie(reach.example.known, reach.example.rank,
                             reach.example.difference.opcode, reach.example.difference.input))
    return;
  Example example{difference, judgement.suspicion, rank, judgement.known};
  if (!first && !is_plainer(example, reach.example)) return;
  reach.example = std::move(example);
  reach.kind = difference.kind();
  reach.against = against_of(difference, judgement.owner, grouping.participants);
  reach.source = difference.against() == Against::witness
                     ? grouping.participants.witnesses[difference.counterpart].origin
                     : "";
}

void Tally::merge(const Tally& more) {
  cases += more.cases;
  compared |= more.compared;
  for (size_t row = more.rows.size(); row-- > 0;) {
    grown_to(rows, row).checked |= more.rows[row].checked;
    rows[row].accepted |= more.rows[row].accepted;
    rows[row].compared |= more.rows[row].compared;
    rows[row].answered |= more.rows[row].answered;
    rows[row].execution |= more.rows[row].execution;
    rows[row].witnessed |= more.rows[row].witnessed;
  }
  for (size_t i = more.hits.size(); i-- > 0;) grown_to(hits, i) += more.hits[i];
  for (const auto& [label, deaths] : more.unreported_deaths) unreported_deaths[label] += deaths;
  for (const Finding& theirs : more.findings) {
    if (Finding* finding = find(theirs.id)) {
      encfuzz::merge(*finding, theirs);
    } else {
      places_.emplace(theirs.id, findings.size());
      findings.push_back(theirs);
    }
  }
}

}  // namespace encfuzz
