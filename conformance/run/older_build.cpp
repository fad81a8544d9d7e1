#include "conformance/run/older_build.h"

#include "conformance/observe/tokens.h"

namespace encfuzz {
namespace {

// That a version lacks an instruction is no excuse if an older one had it.
bool is_excused_refusal(const Difference& difference, const Judgement& judgement) {
  return judgement.grade == Grade::skew && difference.index &&
         (difference.sort == Sort::refusal || difference.sort == Sort::table_refusal ||
          difference.sort == Sort::witness_refusal);
}

bool is_same_side(const Side& a, const Side& b, bool with_text) {
  return same_tokens(a.datum.text, b.datum.text) && a.bytes == b.bytes &&
         (!with_text || same_tokens(a.text, b.text));
}

bool is_same_mismatch(const Difference& now, const Difference& then) {
  // An answer cannot be worse than none, and what undefined behaviour ends in is luck.
  if (then.sort == Sort::death) return now.sort != Sort::death || now.stage == then.stage;
  // Only the first token that differs has a place, and another fault may stand behind it.
  const bool with_text = now.kind() == Kind::decode;
  return now.sort == then.sort && now.place.type == then.place.type &&
         now.place.name == then.place.name && now.features == then.features &&
         is_same_side(now.expected, then.expected, with_text) &&
         is_same_side(now.actual, then.actual, with_text);
}

}  // namespace

OlderBuild::OlderBuild(const Setup& setup, size_t job, Scope scope)
    : setup_(setup),
      observer_(setup.older->sources(), job, scope),
      comparer_(setup.older->sources(), setup.older->rules.dialects,
                setup.older->rules.conditions) {
  for (size_t oracle = 0; oracle < setup.oracles.size(); ++oracle)
    numbers_.push_back(setup.older->oracles.named(
        oracle == setup.changed ? setup.choices.since : setup.oracles.names[oracle]));
  if (setup.changed != kNone) older_ = numbers_[setup.changed];
}

bool OlderBuild::involves_changed(const Difference& difference) const {
  return difference.oracle == setup_.changed ||
         (difference.against() == Against::oracle && difference.counterpart == setup_.changed);
}

// Whether it gives each of `wanted`, on the case that `places` has for it.
std::vector<bool> OlderBuild::ask(std::span<const Case> cases,
                                  std::span<const Difference* const> wanted,
                                  std::span<const size_t> places) {
  comparer_.observe_and_compare(observer_, cases, comparison_);
  std::vector<std::vector<const Difference*>> by_case(cases.size());
  std::vector<const Difference*> stray;
  for (const Difference& difference : comparison_.differences)
    (difference.index ? by_case[*difference.index] : stray).push_back(&difference);
  std::vector<bool> given;
  for (size_t i = 0; i < wanted.size(); ++i) {
    const Difference& now = *wanted[i];
    const auto is_it = [&](const Difference* then) {
      return then->oracle == (then->sort == Sort::death ? older_ : numbers_[now.oracle]) &&
             is_same_mismatch(now, *then);
    };
    given.push_back(now.sort == Sort::fewer_answers
                        ? older_ == kNone ||
                              !is_answered(observer_.observations().decoded(older_, places[i]))
                        : std::ranges::any_of(by_case[places[i]], is_it) ||
                              (!now.index && std::ranges::any_of(stray, is_it)));
  }
  return given;
}

void OlderBuild::judge(Triaged& batch) {
  const Observations& seen = batch.seen;
  std::vector<Difference>& differences = batch.comparison.differences;
  const size_t compared = differences.size();
  for (size_t i = 0; i < seen.cases.size() && older_ != kNone; ++i) {
    const Input& input = seen.cases[i].input;
    if (!input.is_plain_bytes() || seen.decoded(setup_.changed, i).status != ENCFUZZ_NOT_CHECKED ||
        !setup_.older->oracles[older_].can(ENCFUZZ_DECODE))
      continue;
    Difference& silence = batch.comparison.add(i, setup_.changed, Sort::fewer_answers);
    silence.input = input;
    silence.row = seen.row_of(i);
    if (silence.row != kNoRow) silence.opcode = seen.target.table.rows[silence.row].name;
    batch.judgements.push_back({.owner = silence.oracle});
  }

  std::vector<size_t> open;
  for (size_t at = 0; at < batch.size(); ++at) {
    Judgement& judgement = batch.judgements[at];
    judgement.known = true;
    if (is_fault(judgement.grade)
            ? involves_changed(batch[at])
            : batch[at].oracle == setup_.changed && is_excused_refusal(batch[at], judgement))
      open.push_back(at);
  }
  for (std::span<const size_t> rest = open; !rest.empty();) {
    const auto some = rest.first(std::min(rest.size(), Observer::kBatchSize));
    rest = rest.subspan(some.size());
    std::vector<Case> cases;
    std::vector<const Difference*> wanted;
    std::vector<size_t> places;
    std::map<size_t, size_t> place_of_case;
    for (const size_t at : some) {
      const Difference& difference = *wanted.emplace_back(&batch[at]);
      const std::optional<size_t> index = difference.index;
      places.push_back(index ? place_of_case.try_emplace(*index, cases.size()).first->second
                             : cases.size());
      if (places.back() == cases.size())
        cases.push_back(index ? seen.cases[*index] : Case{.input = difference.input});
    }
    const std::vector<bool> given = ask(cases, wanted, places);
    for (size_t i = 0; i < some.size(); ++i) {
      Judgement& judgement = batch.judgements[some[i]];
      if (!given[i] && !is_fault(judgement.grade)) {
        if (older_ == kNone || !is_decoded(observer_.observations().decoded(older_, places[i])))
          continue;
        differences[some[i]].allowance = Allowance::none;
        judgement = {.suspicion = {Blame::oracle, Evidence::earlier_answers},
                     .owner = batch[some[i]].oracle};
      }
      judgement.known = given[i];
    }
  }

  // A question that neither build answers is only not checked.
  size_t kept = compared;
  for (size_t at = compared; at < batch.size(); ++at) {
    if (batch.judgements[at].known) continue;
    std::swap(differences[kept], differences[at]);
    batch.judgements[kept++] = batch.judgements[at];
  }
  differences.resize(kept);
  batch.judgements.resize(kept);
}

}  // namespace encfuzz
