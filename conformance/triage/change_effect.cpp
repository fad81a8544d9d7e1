#include "conformance/triage/change_effect.h"

#include <algorithm>

#include "conformance/observe/specification.h"

namespace encfuzz {
namespace {

// What one difference says against a build, or with a weight below zero for it.
struct Mark {
  Sort sort;
  const Place* place;
  int weight;
  std::string source;
};

bool bears_on(Turn turn, const Difference& difference, const Judgement& judgement) {
  const Kind kind = difference.kind();
  if (kind == Kind::execution) return is_of_effects(turn) || turn == Turn::descriptor;
  if (is_of_effects(turn)) return kind == Kind::effects;
  if (turn == Turn::detail)
    return kind == Kind::detail || difference.sort == Sort::flag ||
           difference.sort == Sort::unsteady;
  if (turn == Turn::descriptor) return kind == Kind::effects || kind == Kind::descriptor;
  if (turn == Turn::encoding) return kind == Kind::reencode;
  if (turn == Turn::assembly) return kind == Kind::reassemble || kind == Kind::assemble;
  if (turn == Turn::feature) return kind == Kind::feature;
  if (kind == Kind::effects || kind == Kind::detail || kind == Kind::feature || kind == Kind::crash)
    return false;
  // A flaw in how a valid instruction is encoded or described is no reason to refuse it.
  return kind <= Kind::decode || !is_of_validity(turn) || !judgement.valid;
}

// Descriptors leave out much, and a table has only some extensions. So that the other side lacks
// something is little against the side that has it.
bool is_only_lacked(const Observations& seen, const Difference& difference, bool is_ours) {
  if (difference.sort == Sort::acceptance)
    return is_ours &&
           seen.target.nearest_form(difference.input.without_lead().word, kNoRow).second == nullptr;
  if (difference.kind() != Kind::effects) return false;
  const std::string& other = (is_ours ? difference.expected : difference.actual).datum.text;
  return difference.relation == (is_ours ? Relation::extra : Relation::missing) ||
         other == "no branch" || other == "untouched";
}

int weight_of(const CheckedBuild& build, size_t at) {
  const Observations& seen = build.batch.seen;
  const Difference& difference = build.batch[at];
  const Judgement& judgement = build.batch.judgements[at];
  const bool is_ours = difference.oracle == build.oracle;
  if (!is_ours &&
      (difference.against() != Against::oracle || difference.counterpart != build.oracle))
    return 0;
  const Blame blame = judgement.suspicion.blame;
  // A lifted table never votes for its source.
  if (difference.against() == Against::table && blame == Blame::both &&
      seen.oracles[build.oracle].product == seen.target.table.origin)
    return 0;
  if (!is_fault(judgement.grade))
    return is_ours && judgement.grade == Grade::skew && difference.relation == Relation::missing
               ? 1
               : 0;
  if (blame == Blame::both && is_only_lacked(seen, difference, is_ours)) return 0;
  const int weight = judgement.grade <= Grade::high ? 8 : judgement.grade == Grade::medium ? 4 : 2;
  const bool is_theirs =
      is_ours ? blame == Blame::reference || blame == Blame::table : blame == Blame::oracle;
  return is_theirs ? -weight : weight;
}

std::string source_of(const CheckedBuild& build, const Difference& difference) {
  const Observations& seen = build.batch.seen;
  if (difference.against() == Against::table) return "table";
  if (difference.against() == Against::witness) return seen.witnesses[difference.counterpart]->name;
  if (difference.against() != Against::oracle) return "itself";
  return seen
      .oracles[difference.oracle == build.oracle ? difference.counterpart : difference.oracle]
      .label;
}

std::vector<Mark> marks_of(Turn turn, size_t index, const CheckedBuild& build) {
  std::vector<Mark> marks;
  for (const size_t at : build.by_case.at(index))
    if (const Difference& difference = build.batch[at];
        bears_on(turn, difference, build.batch.judgements[at]))
      marks.push_back(
          {difference.sort, &difference.place, weight_of(build, at), source_of(build, difference)});
  return marks;
}

// What both builds have tells nothing, though a rule may know it in one spelling only.
void cancel_out(std::vector<Mark>& before, std::vector<Mark>& after) {
  std::erase_if(before, [&](const Mark& mark) {
    const auto twin = std::ranges::find_if(after, [&](const Mark& other) {
      return other.sort == mark.sort && other.place->type == mark.place->type &&
             other.place->name == mark.place->name && other.source == mark.source;
    });
    if (twin == after.end()) return false;
    after.erase(twin);
    return true;
  });
}

bool assembles_back(const CheckedBuild& build, size_t index) {
  const Observations& seen = build.batch.seen;
  const std::vector<RoundTrip>& trips = seen.answers[build.oracle].assembled;
  return !trips.empty() && is_valid(seen.decoded(build.oracle, index)) && trips[index].is_valid() &&
         trips[index].bytes == seen.consumed(build.oracle, index);
}

bool is_borne_out(const CheckedBuild& build, size_t index, std::span<const Mark> marks) {
  const Observations& seen = build.batch.seen;
  const bool compared =
      seen.oracles.reference != kNone && seen.oracles.reference != build.oracle &&
      (build.batch.comparison.checked[build.oracle][index] & bit_of(Kind::decode)) != 0;
  return assembles_back(build, index) ||
         (compared && std::ranges::none_of(marks, [](const Mark& mark) {
            return facts_of(mark.sort).kind == Kind::decode;
          }));
}

}  // namespace

Weighing weigh(const Change& change, size_t index, const CheckedBuild& base,
               const CheckedBuild& changed) {
  const Turn turn = change.turn;
  if (turn == Turn::dies || turn == Turn::falls_silent) return {.effect = Effect::breaks};
  if (turn == Turn::survives || turn == Turn::answers) return {.effect = Effect::fixes};
  if (turn == Turn::format && !change.trails) return {.harmless = true};
  if (turn == Turn::message || turn >= Turn::hint) return {};

  std::vector<Mark> before = marks_of(turn, index, base);
  std::vector<Mark> after = marks_of(turn, index, changed);
  const bool harmless =
      is_of_text(turn) && is_borne_out(base, index, before) && is_borne_out(changed, index, after);
  cancel_out(before, after);
  // From here on, a weight is against the new build.
  for (Mark& mark : before)
    after.push_back({mark.sort, mark.place, -mark.weight, std::move(mark.source)});
  int sum = 0;
  for (const Mark& mark : after) sum += mark.weight;
  if (sum != 0) {
    const auto heaviest = std::ranges::max_element(
        after, {}, [&](const Mark& mark) { return sum > 0 ? mark.weight : -mark.weight; });
    return {.effect = sum > 0 ? Effect::breaks : Effect::fixes, .source = heaviest->source};
  }
  // Bytes that an assembler makes of their own text are an instruction.
  if (is_of_validity(turn) && assembles_back(turn == Turn::refuses ? base : changed, index))
    return {.effect = turn == Turn::refuses ? Effect::breaks : Effect::fixes,
            .source = "assembler"};
  return {.harmless = harmless};
}

}  // namespace encfuzz
