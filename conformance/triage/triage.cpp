#include "conformance/triage/triage.h"

#include <algorithm>

#include "conformance/triage/blame.h"
#include "conformance/triage/consequences.h"
#include "tables/io/text.h"
#include "tables/random.h"

namespace encfuzz {
namespace {

// Raise it with any change to the sort or the place that a comparison gives a difference.
constexpr int kGroupingVersion = 2;

Grade grade_of(const Difference& difference) {
  using enum Allowance;
  if (difference.sort == Sort::match_unchecked) return Grade::table_gap;
  switch (difference.allowance) {
    case none:
      return difference.facts().grade;
    case partial_row:
    case undescribed:
      return Grade::table_gap;
    case unpredictable:
      return Grade::unpredictable;
    case older_version:
    case missing_opcode:
    case unknown_opcode:
    case other_mode:
      return Grade::skew;
    case same_text:
      return Grade::second_encoding;
    case alias:
    case hint:
    case meaningless:
    case warned:
      break;
  }
  return Grade::convention;
}

// Where one decoder takes bytes that another refuses, what its text assembles to is evidence, and
// no cause. Nor is whether a register's old bits stay or bear on others.
std::string_view name_in_cause(const Difference& difference) {
  using enum Sort;
  const Sort sort = difference.sort;
  return facts_of(sort == misread_acceptance ? acceptance
                  : sort == lacks_keep       ? lacks_read
                  : sort == row_lacks_keep   ? row_lacks_read
                                             : sort)
      .name;
}

uint32_t short_hash(std::string_view text) { return Random(stable_hash(text)).next() >> 32; }

}  // namespace

std::string grouping_of(const Rules& rules) {
  return fmt::format("{}.{:06x}", kGroupingVersion, rules.fingerprint & 0xffffff);
}

bool is_of_older_checks(std::string_view grouping) {
  return parse_integer(cut(grouping, ".").first).value_or(0) < kGroupingVersion;
}

Judgement Triage::grade(const Difference& difference) {
  Judgement judgement{.grade = grade_of(difference), .owner = difference.oracle};
  const bool note = !is_fault(judgement.grade);
  if (note && difference.facts().grade != Grade::second_encoding &&
      !doubted_notes_.contains(judgement.grade))
    return judgement;
  if (difference.sort == Sort::fewer_answers) return judgement;
  const RuleMatcher::Match match =
      matcher_.match(difference, note ? std::optional(judgement.grade) : std::nullopt);
  if (match.rule == kNone) return judgement;
  const Rule& rule = rules_.rules[match.rule];
  // Only a rule that means to can say that a second encoding is no such thing.
  if (note && !rule.note && (rule.shapes.empty() || !rule.grade || !is_fault(*rule.grade)))
    return judgement;
  judgement.rule = match.rule;
  judgement.feature = match.feature;
  // A rule may name a death, but not make a note of it.
  if (rule.grade && (is_fault(*rule.grade) || difference.kind() != Kind::crash))
    judgement.grade = *rule.grade;
  if (rule.blame) judgement.suspicion = {*rule.blame, Evidence::rule};
  return judgement;
}

void Triage::give_cause(const Difference& difference, Judgement& judgement) {
  const bool fault = is_fault(judgement.grade);
  const uint32_t reference = participants_.reference_for(difference);
  if (judgement.suspicion.blame == Blame::reference && reference != kNone) {
    // A rule blames a library, and cannot say which of two builds of it has the fault.
    if (judgement.suspicion.evidence == Evidence::rule && reference != difference.oracle &&
        participants_.oracles[reference].product ==
            participants_.oracles[difference.oracle].product)
      judgement.suspicion.blame =
          difference.against() == Against::oracle ? Blame::both : Blame::oracle;
    else
      judgement.owner = reference;
  }

  // Evidence may differ from case to case, so only a rule's word on the owner goes into a cause.
  const bool ruled = judgement.rule != kNone;
  const uint32_t oracle =
      judgement.suspicion.evidence == Evidence::rule ? judgement.owner : difference.oracle;
  key_.assign(fault ? "fault\n" : "note\n").append(participants_.oracles[oracle].product);
  const auto add = [&](std::string_view part) { key_.append("\n").append(part); };
  if (ruled) {
    add(rules_.rules[judgement.rule].name);
    add(judgement.feature);
  } else {
    add(name_in_cause(difference));
    add(kAllowanceNames[static_cast<size_t>(difference.allowance)]);
    if (difference.against() == Against::witness)
      add(participants_.witnesses[difference.counterpart].origin);
    // Nobody has to fix a note, so those of one sort need no telling apart by place.
    const bool by_feature = difference.allowance == Allowance::missing_opcode ||
                            difference.allowance == Allowance::unknown_opcode;
    if (fault || by_feature) add(difference.place.type);
    // Which condition a block gives is the case's doing.
    const bool by_condition = difference.sort == Sort::mnemonic && difference.input.lead > 0 &&
                              std::ranges::count(rules_.conditions, difference.place.name) > 0;
    if (fault || difference.facts().aspect == Aspect::descriptor)
      add(by_condition ? "condition" : difference.place.name);
    if (fault) add(difference.place.field);
    if (!difference.input.setting.is_usual()) add(stage_name(difference.input.setting));
  }
  const auto [entry, fresh] = causes_.try_emplace(key_);
  judgement.cause = &entry->second;
  if (!fresh) return;
  // Rules of one name are one cause, whose id must not depend on the symptom that came first.
  const Kind kind =
      ruled ? std::ranges::find(rules_.rules, rules_.rules[judgement.rule].name, &Rule::name)
                  ->kinds[0]
            : difference.kind();
  entry->second = {fmt::format("{}-{:08x}", name_of(kind), short_hash(profile_.name + "\n" + key_)),
                   fmt::format("{:08x}", short_hash(profile_.back_end() + "\n" + key_))};
}

void Triage::attribute(Triaged& batch) {
  const ByCase by_case = group_by_case(batch);
  for (size_t at = 0; at < batch.size(); ++at) {
    Judgement& judgement = batch.judgements[at];
    if (judgement.suspicion.evidence == Evidence::none)
      judgement.suspicion = suspicion_of(batch, by_case, at);
    judgement.valid = is_on_valid_instruction(batch, by_case, at);
    // What the older build lacks does not follow from what it has.
    if (const auto root = root_of(batch, by_case, at);
        root && (judgement.known || !batch.judgements[*root].known)) {
      judgement.cause = batch.judgements[*root].cause;
      judgement.owner = batch.judgements[*root].owner;
      judgement.consequence = true;
    } else {
      give_cause(batch[at], judgement);
    }
  }
  for (size_t at = 0; at < batch.size(); ++at) {
    if (batch[at].registers == 0) continue;
    for (const size_t other : by_case.at(*batch[at].index))
      if (batch.judgements[other].cause == batch.judgements[at].cause &&
          batch[other].oracle == batch[at].oracle && batch[other].kind() == batch[at].kind())
        batch.judgements[at].registers += batch[other].registers;
  }
}

}  // namespace encfuzz
